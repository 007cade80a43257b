import { array, boolean, int, record, string, time, type ValueOf } from "../avro.js";

/** Where in a page a word stands. Anchor text is apart: it arrives later, on `pages.anchors`. */
export const FIELDS = ["body", "title", "heading", "definition", "url", "description", "boilerplate"] as const;
export const FIELD_BITS = 3;

/** What the analyser makes of a page. */
const analysis = {
  /** Each term once. */
  terms: array(string),
  /** For each term, how many of `occurrences` are its own. */
  counts: array(int),
  /** Term after term, in rising order: `position << FIELD_BITS | field`. */
  occurrences: array(int),
  /** The text that snippets are cut from. */
  text: string,
};

export const PageTokens = record("PageTokens", {
  url: string,
  /** The highest version of a URL wins, in whatever order they arrive. */
  version: time,
  removed: boolean,
  title: string,
  /** ISO 639-1 in lower case, or "". */
  language: string,
  /** ISO 3166-1 in upper case, or "" for a page that is for everywhere. */
  country: string,
  publishedAt: time,
  /** html, pdf, docx, md or txt. */
  fileType: string,
  fetchMs: int,
  /** Shown only to searches that carry a token. */
  restricted: boolean,
  ...analysis,
});
export type PageTokens = ValueOf<typeof PageTokens>;
export type Analysis = Pick<PageTokens, keyof typeof analysis>;

export const NO_ANALYSIS: Analysis = { terms: [], counts: [], occurrences: [], text: "" };
