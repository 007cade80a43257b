import { Parser } from "htmlparser2";
import { messageOf, UserError } from "../platform/errors.js";
import { looksLikeUrl, parseUserUrl } from "./url.js";
import { type Candidate, readUrlColumn, withoutTitle } from "./url-table.js";
import { notA, textOfDocument } from "./xml.js";

export interface UrlList {
  kind: "pages" | "feeds";
  /** In normal form, each once, in the file's order. */
  urls: string[];
  problems: { line: number; reason: string }[];
}

const LIST_MARKER = /^(?:[-*•]|\d+[.)])\s+/;
const MARKDOWN_LINK = /\[[^\][]*\]\((https?:\S+)\)/g;
const URL_IN_TEXT = /https?:\/\/(?:(?![,;]https?:\/\/)[^\s<>"])+/gi;
/** A blank after these cannot be inside the URL: a host, a folder or a file name is complete. */
const COMPLETE_URL = /^(?:\w+:\/\/)?[^/]*$|(?:\/|\.[a-z]{2,5}|[>",;])$/i;

const withoutSeparator = (text: string): string => text.replace(/[,;]$/, "");

function collect(kind: UrlList["kind"], candidates: Candidate[]): UrlList {
  const urls = new Set<string>();
  const problems: UrlList["problems"] = [];
  for (const { line, text, unclear } of candidates) {
    try {
      if (text === "") throw new UserError("The row has no URL.");
      const url = parseUserUrl(text);
      if (!looksLikeUrl(text)) throw new UserError(`${JSON.stringify(text.slice(0, 100))} is not a URL.`);
      if (unclear)
        throw new UserError("It is unclear where the URL ends. Write a blank as %20, or put # before a note.");
      urls.add(url);
    } catch (error) {
      problems.push({ line, reason: messageOf(error) });
    }
  }
  return { kind, urls: [...urls], problems };
}

/** One attribute of every element with this name, and the line that it is on. */
function attributeValues(source: string, element: string, attribute: string): Candidate[] {
  const values: Candidate[] = [];
  let [line, counted] = [1, 0];
  // Tag by tag, since bookmark exports never close most of their elements and would nest without end.
  for (const tag of source.matchAll(
    new RegExp(`<!--[^]*?(?:-->|$)|<${element}\\s(?:"[^"]*"|'[^']*'|[^<>"'])*>`, "gi"),
  )) {
    line += source.slice(counted, tag.index).split(/\r\n?|\n/).length - 1;
    counted = tag.index;
    const onattribute = (name: string, text: string) => name === attribute && text && values.push({ line, text });
    new Parser({ onattribute }).end(tag[0]);
  }
  return values;
}

/** The feeds in OPML. */
function readOutlines(source: string): UrlList {
  if (!/<opml\b/i.test(source)) throw notA("OPML", source);
  const feeds = attributeValues(source, "outline", "xmlurl");
  return collect(
    "feeds",
    feeds.map(({ line, text }) => ({ line, text: text.replace(/^feed:(?=https?:)/i, "").replace(/^feed:/i, "http:") })),
  );
}

/** The URLs on one line of a text list, without bullets and notes. A line that holds none is given whole. */
function urlsOnLine(line: string): string[] {
  const text =
    line
      .replace(LIST_MARKER, "")
      .replace(MARKDOWN_LINK, "<$1>")
      .split(/\s(?:[#|–—-]\s|#|\s)|\t/, 1)[0] ?? "";
  const words = text.split(/\s+/).map(withoutSeparator);
  const spelledOut = [...(looksLikeUrl(text) ? text : line).matchAll(URL_IN_TEXT)].map(([url]) =>
    withoutSeparator(url),
  );
  if (words.length === 1 && looksLikeUrl(text) && !/[,;]https?:\/\//i.test(text)) return words;
  if (words.length > 1 && words.every(looksLikeUrl) && spelledOut.length === 0) return words;
  if (spelledOut.length > 1 || !looksLikeUrl(words[0] ?? "")) return spelledOut.length > 0 ? spelledOut : [line];
  return COMPLETE_URL.test(words[0] ?? "") ? words.slice(0, 1) : [text];
}

function readLines(text: string): Candidate[] {
  return text.split("\n").flatMap((raw, index) => {
    const line = raw.trim();
    if (/^[,;"]*$|^#|^\/\/\s/.test(line)) return [];
    return urlsOnLine(line).map((url) => ({ line: index + 1, text: url, unclear: /^[^"<].*\s/.test(url) }));
  });
}

/** Reads a text list, CSV, TSV, a browser's bookmark export or OPML. Throws if the file is none of them. */
export function readUrlList(bytes: Buffer): UrlList {
  const source = textOfDocument(bytes);
  if (source.includes("\0")) {
    throw new UserError("The file is not text. Save a spreadsheet as CSV, or export bookmarks as HTML.");
  }
  if (/^\s*(?:\{|\[\s*[{"])/.test(source)) {
    throw new UserError("The file is JSON, not a list of URLs. Give one URL a line, or export bookmarks as HTML.");
  }
  if (/^\s*<(?:[?!]|[a-z][\w-]*(?::\w+)?[\s>])/i.test(source)) {
    if (/<opml\b/i.test(source)) return readOutlines(source);
    const links = attributeValues(source, "a", "href");
    if (links.length > 0) return collect("pages", links);
    throw new UserError("The file is neither bookmarks nor OPML. A sitemap or feed is added by its URL, as a source.");
  }
  const text = source.replace(/\r\n?/g, "\n");
  const candidates = readUrlColumn(text) ?? withoutTitle(readLines(text));
  if (candidates.length === 0) throw new UserError("The file holds no URLs.");
  return collect("pages", candidates);
}
