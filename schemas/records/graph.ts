import { array, boolean, double, int, record, string, time, type ValueOf } from "../avro.js";

export const LINK_NOFOLLOW = 1;
export const LINK_IN_MENU = 2;
/** Starts an anchor that is really the words around a vague link. Control characters are in no page's text. */
export const CONTEXT_MARK = "\x1f";

export const PARITY_INTS = 16;
export const MIN_HASHES = 32;

/** What the rank job needs to know of a page's text to find copies and spam. */
const traits = {
  /** Equal for pages whose title and main text are the same; "" for a page with too little text to tell. */
  textHash: string,
  /** Equal for pages whose title and headings are the same. */
  outlineHash: int,
  /** In the main text. */
  words: int,
  /** PARITY_INTS that count how many phrases two pages differ by, then MIN_HASHES that tell what share they share. */
  sketch: array(int),
  /** From 0 to 1: stuffed keywords or hidden text. */
  textSpam: double,
};

/** One page's row of the link matrix. */
export const PageLinks = record("PageLinks", {
  url: string,
  version: time,
  /** False for a URL that is no page in the index: removed, a redirect, or noindex with links still to follow. */
  indexed: boolean,
  restricted: boolean,
  depth: int,
  redirectTo: string,
  canonical: string,
  /** One entry a link in each of these three. Targets are in normal form. */
  targets: array(string),
  anchors: array(string),
  flags: array(int),
  ...traits,
});
export type PageLinks = ValueOf<typeof PageLinks>;
export type Traits = Pick<PageLinks, keyof typeof traits>;

export const NO_TRAITS: Traits = { textHash: "", outlineHash: 0, words: 0, sketch: [], textSpam: 0 };

/** Everything that other pages call one page. It replaces the record before it; no texts clears them. */
export const PageAnchors = record("PageAnchors", {
  url: string,
  version: time,
  texts: array(string),
  /** For each text: 1 for one link in one page's main text, less for menus, and growing slowly with repeats. */
  weights: array(double),
});
export type PageAnchors = ValueOf<typeof PageAnchors>;

export const RankUpdated = record("RankUpdated", {
  url: string,
  version: time,
  /** Link rank in coarse steps, where 1 is the average page's. A page with no record counts as 1. */
  authority: double,
  /** Both from 0 to 1. */
  trust: double,
  spam: double,
  /** The copy that is kept in this page's stead, or "". A duplicate is never a result. */
  duplicateOf: string,
});
export type RankUpdated = ValueOf<typeof RankUpdated>;

/** After so many failed visits in a row, a page is no longer kept in place of a copy that can be fetched. */
export const FAILING_FROM = 2;
