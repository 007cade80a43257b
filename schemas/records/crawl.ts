import {
  array,
  boolean,
  bytes,
  enumeration,
  int,
  nullable,
  record,
  string,
  time,
  type ValueOf,
  withDefault,
} from "../avro.js";

/** A URL known as several kinds is treated as the last of them. */
export const URL_KINDS = ["page", "sitemap", "feed"] as const;
export type UrlKind = (typeof URL_KINDS)[number];

/** Lanes in rising order of urgency. */
export const LANES = ["recrawl", "discovered", "submitted", "news"] as const;
export type Lane = (typeof LANES)[number];

export const UrlSubmitted = record("UrlSubmitted", {
  url: string,
  /** Came without the operator's authority: taken only inside a scope, and never fetched ahead of its time. */
  anonymous: withDefault(boolean, false),
});
export type UrlSubmitted = ValueOf<typeof UrlSubmitted>;

/** Addresses that Freshet came upon by some other way than a page's links. */
export const UrlsFound = record("UrlsFound", {
  urls: array(string),
  kind: enumeration("UrlKind", URL_KINDS),
  via: enumeration("Via", ["source", "redirect", "sitemap", "feed", "ping", "review"]),
  foundOn: string,
  foundAt: time,
  depth: int,
  /** Redirects in a row that led here. */
  hops: int,
  lane: enumeration("Lane", LANES),
  /** What gives these URLs a place outside every scope: a feed's URL, "operator", or "" for nothing. */
  sponsor: string,
  /** For each URL, fetch it unless it was visited after this time. Empty: only if it was never visited. */
  wantedAt: array(time),
});
export type UrlsFound = ValueOf<typeof UrlsFound>;

/** All that is known of a URL after an attempt to fetch it. Each replaces the one before. */
export const Visit = record("Visit", {
  url: string,
  /** Also the version of everything that came from this visit. */
  visitedAt: time,
  status: enumeration("VisitStatus", ["indexed", "excluded", "redirected", "gone", "failed"]),
  reason: string,
  /** The last time that the server answered. */
  crawledAt: time,
  httpStatus: int,
  fetchMs: int,
  robots: enumeration("RobotsVerdict", ["unknown", "allowed", "disallowed", "noindex"]),
  redirectTo: string,
  checksum: string,
  etag: string,
  lastModified: string,
  language: string,
  country: string,
  changedAt: time,
  /** Failed visits in a row. */
  failures: int,
  /** The page's own rhythm, which a failure leaves alone. */
  intervalSeconds: int,
  /** Until the next visit; 0 for none. */
  waitSeconds: int,
});
export type Visit = ValueOf<typeof Visit>;

/** A leased URL, with all that fetching and parsing it need to know. */
export const UrlScheduled = record("UrlScheduled", {
  url: string,
  kind: enumeration("UrlKind", URL_KINDS),
  lane: enumeration("Lane", LANES),
  depth: int,
  hops: int,
  sponsor: string,
  leasedAt: time,
  /** Why it may not be fetched, where only the scheduler can tell; otherwise "". */
  refusal: string,
  previous: nullable(Visit),
});
export type UrlScheduled = ValueOf<typeof UrlScheduled>;

export const PageFetched = record("PageFetched", {
  task: UrlScheduled,
  visitedAt: time,
  outcome: enumeration("Outcome", ["content", "unchanged", "redirect", "gone", "refused", "disallowed", "failed"]),
  reason: string,
  httpStatus: int,
  fetchMs: int,
  /** The address that answered, for finding its country. */
  address: string,
  contentType: string,
  contentLanguage: string,
  robotsHeader: string,
  etag: string,
  lastModified: string,
  location: string,
  retryAfterSeconds: int,
  /** The sitemaps that robots.txt names, given with a site's first page. */
  sitemaps: array(string),
  /** Fetched with a site's secret, and not for everyone's eyes. */
  restricted: boolean,
  imported: boolean,
  checksum: string,
  /** Gzipped. */
  body: bytes,
});
export type PageFetched = ValueOf<typeof PageFetched>;
