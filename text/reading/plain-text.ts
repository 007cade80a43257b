import type { Block } from "../../schemas/page.js";
import { parseDate } from "../dates.js";
import type { Draft } from "./draft.js";
import type { PageJson } from "./file-types.js";
import { MAX_BLOCKS, MAX_TEXT_CHARACTERS, Unreadable } from "./limits.js";
import { LinkList } from "./links.js";
import { tidy } from "./tidy.js";

const UNDERLINED = /^(?:[=*#~-]{3,200}[ \t]*\n)?([^\n]{1,200})\n(=|-|~|\*)\2{2,200}[ \t]*(?:\n|$)/;
const WRITTEN_ADDRESS = /https?:\/\/[^\s<>"'`)\]]*[^\s<>"'`)\].,;:!?]/g;

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour code starts with one
const COLOUR_CODE = /\x1b\[[\d;]*m/g;

/** The part of a text that is read, with one kind of line end. */
export const linesOf = (text: string): string =>
  text.slice(0, MAX_TEXT_CHARACTERS).replace(/\r\n?/g, "\n").replace(COLOUR_CODE, "");

/** Paragraphs are set apart by empty lines, and an underlined line is a heading. */
function blocksOfText(text: string): Block[] {
  const blocks: Block[] = [];
  for (const spaced of linesOf(text).split(/\n[ \t]*\n|\f/, MAX_BLOCKS)) {
    const paragraph = spaced.trimStart();
    const underlined = UNDERLINED.exec(paragraph);
    const heading = tidy(underlined?.[1] ?? "");
    if (heading) blocks.push({ text: heading, role: "heading", level: underlined?.[2] === "=" ? 1 : 2, fragment: "" });
    const body = tidy(paragraph.slice(underlined?.[0].length));
    if (body) blocks.push({ text: body, role: "body", level: 0, fragment: "" });
  }
  return blocks.slice(0, MAX_BLOCKS);
}

export function readPlainText(text: string, url: string): Draft {
  const list = new LinkList(url);
  for (const [address] of linesOf(text).matchAll(WRITTEN_ADDRESS)) list.add(address);
  return { blocks: blocksOfText(text), links: list.links };
}

/** Reads a record that the importer stored, and has checked. */
export function readPageJson(json: string, url: string): Draft {
  try {
    const { title = "", text = "", language = "", published_at: date = 0, links = [] }: PageJson = JSON.parse(json);
    const list = new LinkList(url);
    for (const href of links) list.add(href.trim());
    return {
      title: tidy(title),
      blocks: blocksOfText(text),
      links: list.links,
      locales: [language.trim()],
      publishedAt: typeof date === "number" ? date : parseDate(date),
    };
  } catch (cause) {
    throw new Unreadable("The imported record is damaged.", { cause });
  }
}
