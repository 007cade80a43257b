export const MAX_OFFSET = 1000;
/** Matches are counted exactly up to here. */
export const EXACT_TOTAL = 1000;

export interface SearchRequest {
  q: string;
  limit: number;
  offset: number;
  lang?: string;
  country?: string;
  /** A host. */
  site?: string;
  /** Bounds on the publication time, in milliseconds, both included. */
  from?: number;
  to?: number;
  /** Leave out the pages published at or after this time. Unlike `to`, it keeps those with no date. */
  standingAt?: number;
  sort?: "relevance" | "date";
  explain?: boolean;
  /** Count the matches by site and by language. */
  facets?: boolean;
  /** Search for the words as typed, with no correction. */
  verbatim?: boolean;
  /** The caller holds a token, and may see pages that were fetched with a site's secret. */
  privileged: boolean;
}

export interface Explanation {
  label: string;
  value: number;
  parts?: Explanation[];
}

export interface Hit {
  url: string;
  title: string;
  /** Escaped HTML with `<mark>`. */
  snippet: string;
  score: number;
  language: string | null;
  published_at: string | null;
  fresh: boolean;
  /** Stories that say nearly the same, and were folded into this one. */
  copies?: { url: string; title: string }[];
  section?: { title: string; url: string };
  /** The share of the query that the page matches, from 0 to 1, and the words that it lacks. */
  completeness: number;
  missing: string[];
  explanation?: Explanation;
}

/** The body of `GET /v1/search`, less `took_ms`. */
export interface SearchResult {
  /** A lower bound past 1,000. */
  total: number;
  qdf: number;
  qdf_explanation?: Explanation;
  hits: Hit[];
  /** The query as it was searched, where a typo was corrected. */
  searched_for?: string;
  /** The slices of the index that did not answer, and whose pages are left out. */
  missing_slices?: number[];
  facets?: Record<"site" | "language", { value: string; count: number }[]>;
}

/**
 * A result whose hits may still be as the engine wrote them: JSON with one byte of UTF-8 in each character. Most go out
 * untouched, and making objects of them only to make JSON again would be a fifth of a search.
 */
export type Found = Omit<SearchResult, "hits"> & { hits: Hit[] | string };
