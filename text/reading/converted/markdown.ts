import MarkdownIt from "markdown-it";
import { parse as parseYaml } from "yaml";
import { parseDate } from "../../dates.js";
import type { Draft } from "../draft.js";
import { readHtml } from "../html/read-html.js";
import { linesOf } from "../plain-text.js";

const FRONT_MATTER = /^---[ \t]*\n([\s\S]{0,10000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)/;
/** These would swallow the rest of the file. GitHub shows them as text too. */
const NAMED_IN_PROSE = /<(?=\/?(?:title|textarea|xmp|plaintext)\b)/gi;

const markdown = new MarkdownIt({ html: true, linkify: true });
// Otherwise a file name such as notes.md is taken for a host.
markdown.linkify.set({ fuzzyLink: false });

function fieldsOf(yaml: string | undefined): Record<string, unknown> | undefined {
  try {
    const fields = parseYaml(yaml ?? "", { schema: "failsafe", logLevel: "error", uniqueKeys: false });
    return fields && typeof fields === "object" && !Array.isArray(fields) ? fields : undefined;
  } catch {
    return undefined; // Not front matter, but text between two rules.
  }
}

export function readMarkdown(source: string, url: string): Draft {
  const text = linesOf(source);
  const frontMatter = FRONT_MATTER.exec(text);
  const fields = fieldsOf(frontMatter?.[1]);
  const field = (...names: string[]) =>
    names.map((name) => fields?.[name]).find((value) => typeof value === "string") ?? "";
  const html = markdown.render(text.slice(fields ? frontMatter?.[0].length : 0)).replace(NAMED_IN_PROSE, "&lt;");
  const { blocks, links, hiddenCharacters } = readHtml(`<main>${html}`, url);
  return {
    title: field("title"),
    description: field("description", "summary"),
    blocks,
    links,
    hiddenCharacters,
    locales: [field("lang", "language")],
    publishedAt: parseDate(field("date")),
  };
}
