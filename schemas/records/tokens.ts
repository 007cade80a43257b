import { array, boolean, bytes, int, record, string, time, type ValueOf } from "../avro.js";

/** Where in a page a word stands. Anchor text is apart: it arrives later, on `pages.anchors`. */
export const FIELD = {
  body: 0,
  /** The first word of a paragraph, list item or table cell. */
  opening: 1,
  /** The same, where it stands alone or before a bracket, as in a table of names. */
  entry: 2,
  /** A block that is nothing but a link, and so speaks of another page. */
  link: 3,
  heading: 4,
  shortHeading: 5,
  definition: 6,
  description: 7,
  /** From here on, the words are in no passage. */
  title: 8,
  url: 9,
  boilerplate: 10,
} as const;
export const FIELD_MASK = 15;
/** Set where the term is only a piece of the word that stands there, as `case` is of `snake_case`. */
export const PIECE = 16;
/** Set where the word is written all in capitals. */
export const CAPITALS = 32;
/** Set near a bookmark, which is where an index or a cross-reference sends its readers. */
export const BOOKMARKED = 64;
export const POSITION_SHIFT = 7;
export const FLAGS_MASK = (1 << POSITION_SHIFT) - 1;
export const MOST_BYTES_AN_OCCURRENCE = 5;

/** What the analyser makes of a page. */
const analysis = {
  /** Each term once, one a line: in lower case, with its accents and its ending. */
  terms: string,
  /** For each term, how many of `occurrences` are its own. */
  counts: array(int),
  /**
   * Term after term. Each is twice its distance from the term's occurrence before, seven bits a byte, the lowest first.
   * Where 1 is added to that, a byte of flags follows: `BOOKMARKED | CAPITALS | PIECE | field`.
   */
  occurrences: bytes,
  /** The text that snippets are cut from, one passage a line. */
  text: string,
  /** For each passage, the position of its first word. */
  passages: array(int),
  /** For each part of the page that a link can lead to: its first passage, its title and its fragment. */
  sectionStarts: array(int),
  sectionTitles: array(string),
  sectionFragments: array(string),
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

export const NO_ANALYSIS: Analysis = {
  terms: "",
  counts: [],
  occurrences: Buffer.alloc(0),
  text: "",
  passages: [],
  sectionStarts: [],
  sectionTitles: [],
  sectionFragments: [],
};
