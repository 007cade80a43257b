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

export const URL_KINDS = ["page", "sitemap", "feed"] as const;
export type UrlKind = (typeof URL_KINDS)[number];

/** The highest claim holds: the one that was settled last or, among those that are only supposed, the last kind. */
export const kindClaimOf = (kind: UrlKind, settledAt: number): number => settledAt * 4 + URL_KINDS.indexOf(kind);
export const kindClaimedBy = (claim: number): number => claim % 4;

/** Lanes in rising order of urgency. */
export const LANES = ["recrawl", "discovered", "submitted", "news"] as const;
export type Lane = (typeof LANES)[number];

export const OPERATOR = "operator";

export const UrlSubmitted = record("UrlSubmitted", {
  url: string,
  /** Came without the operator's authority: taken only inside a scope, and never fetched ahead of its time. */
  anonymous: withDefault(boolean, false),
});
export type UrlSubmitted = ValueOf<typeof UrlSubmitted>;

/** What feeds say of a page. The date of an update stands in where neither they nor the page give a publication date. */
const FeedDates = record("FeedDates", { publishedAt: time, updatedAt: time });
const UNDATED = { publishedAt: 0, updatedAt: 0 };
export const hasDates = ({ dates }: { dates: typeof UNDATED }): boolean =>
  dates.publishedAt !== 0 || dates.updatedAt !== 0;

/** Addresses that Freshet came upon in one place. */
export const UrlsFound = record("UrlsFound", {
  urls: array(string),
  kind: enumeration("UrlKind", URL_KINDS),
  /** When the operator or the server's answer settled the kind; 0 if it is only supposed. */
  kindSettledAt: time,
  via: enumeration("Via", ["link", "source", "redirect", "sitemap", "feed", "ping", "review"]),
  foundOn: string,
  foundAt: time,
  depth: int,
  /** Redirects in a row that led here. */
  hops: int,
  lane: enumeration("Lane", LANES),
  /** What gives these URLs a place outside every scope: the URL of a source, or `OPERATOR`. */
  sponsors: array(string),
  /** Of the linking page: a hash of its words less numbers, and how long a run of repetitive pages led to it. */
  gist: string,
  sameness: int,
  /** For each URL, fetch it unless it was visited after this time. Empty: only if it was never visited. */
  wantedAt: array(time),
  dates: FeedDates,
});
export type UrlsFound = ValueOf<typeof UrlsFound>;

export const urlsFoundBy = (found: Pick<UrlsFound, "via" | "urls" | "foundOn"> & Partial<UrlsFound>): UrlsFound => ({
  kind: "page",
  kindSettledAt: 0,
  foundAt: Date.now(),
  depth: 0,
  hops: 0,
  lane: "discovered",
  sponsors: [],
  gist: "",
  sameness: 0,
  wantedAt: [],
  dates: UNDATED,
  ...found,
});

/** URLs that are in the crawl list and should not wait for the scheduler's next round. */
export const UrlsUrgent = record("UrlsUrgent", { urls: array(string) });

/** All that is known of a URL after an attempt to fetch it. Each replaces the one before. */
export const Visit = record("Visit", {
  url: string,
  /** When it was leased. It answers every wish made before then, and is the version of all that came of it. */
  visitedAt: time,
  kind: enumeration("VisitKind", URL_KINDS),
  depth: int,
  status: enumeration("VisitStatus", ["indexed", "excluded", "redirected", "gone", "failed"]),
  reason: string,
  /** The last time that the server answered. */
  crawledAt: time,
  httpStatus: int,
  fetchMs: int,
  robots: enumeration("RobotsVerdict", ["unknown", "allowed", "disallowed", "noindex"]),
  redirectTo: string,
  /** Of the body, and of its main text: a page whose markup alone changed has not really changed. */
  checksum: string,
  textHash: string,
  etag: string,
  lastModified: string,
  language: string,
  country: string,
  changedAt: time,
  /** Whether it was made with a feed's dates in hand. */
  isDated: boolean,
  /** Failed visits in a row. */
  failures: int,
  failuresBefore: int,
  /** The page's own rhythm, which a failure leaves alone. */
  intervalSeconds: int,
  /** Until the next visit; 0 for none. */
  waitSeconds: int,
});
export type Visit = ValueOf<typeof Visit>;

/** A scheduled URL is handed out again if no visit has come of it in this time. */
export const LEASE_MS = 3 * 60_000;

/** A leased URL, with all that fetching and parsing it need to know. */
export const UrlScheduled = record("UrlScheduled", {
  url: string,
  kind: enumeration("UrlKind", URL_KINDS),
  lane: enumeration("Lane", LANES),
  depth: int,
  hops: int,
  sameness: int,
  sponsors: array(string),
  wantedAt: time,
  leasedAt: time,
  /** Why it may not be fetched, where only the scheduler can tell; otherwise "". */
  refusal: string,
  dates: FeedDates,
  previous: nullable(Visit),
  /** The fetchers that have its host, or "" for the common ones. The scheduler decides, so that no two pools can disagree. */
  pool: withDefault(string, ""),
});
export type UrlScheduled = ValueOf<typeof UrlScheduled>;

/** What the repository keeps of a fetch. */
const kept = {
  fetchedAt: time,
  /** Refused is by the crawl's own rules, disallowed by robots.txt, and unfit a kind or size that is not indexed. */
  outcome: enumeration("Outcome", [
    "content",
    "unchanged",
    "redirect",
    "gone",
    "refused",
    "disallowed",
    "unfit",
    "failed",
  ]),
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
  /** Fetched with a site's secret. Parsing clears it for a site that is marked public. */
  restricted: boolean,
  /** What the page's source says of it, which counts for more than the page: a date, and links to add. */
  publishedAt: time,
  links: array(string),
  /** When a feed says that it changed, which counts for less than the page's own date. */
  updatedAt: time,
  checksum: string,
  /** Its length in four bytes, low first, and then one LZ4 block. */
  body: bytes,
};

export const PageFetched = record("PageFetched", {
  task: UrlScheduled,
  origin: enumeration("Origin", ["fetch", "import", "reindex"]),
  reason: string,
  retryAfterSeconds: int,
  /** The sitemaps that robots.txt names, given with a site's first page. */
  sitemaps: array(string),
  /** Of a feed, where it may name a WebSub hub. */
  linkHeader: string,
  ...kept,
});
export type PageFetched = ValueOf<typeof PageFetched>;

export const StoredPage = record("StoredPage", { url: string, version: time, depth: int, ...kept });
export type StoredPage = ValueOf<typeof StoredPage>;

export const taskFor = (task: Pick<UrlScheduled, "url"> & Partial<UrlScheduled>): UrlScheduled => ({
  kind: "page",
  lane: "discovered",
  depth: 0,
  hops: 0,
  sameness: 0,
  sponsors: [],
  wantedAt: 0,
  leasedAt: 0,
  refusal: "",
  dates: UNDATED,
  previous: null,
  pool: "",
  ...task,
});

export const pageFetched = (page: Pick<PageFetched, "task" | "outcome"> & Partial<PageFetched>): PageFetched => ({
  fetchedAt: Date.now(),
  origin: "fetch",
  reason: "",
  httpStatus: 0,
  fetchMs: 0,
  address: "",
  contentType: "",
  contentLanguage: "",
  robotsHeader: "",
  etag: "",
  lastModified: "",
  location: "",
  retryAfterSeconds: 0,
  sitemaps: [],
  restricted: false,
  linkHeader: "",
  ...page.task.dates,
  links: [],
  checksum: "",
  body: Buffer.alloc(0),
  ...page,
});
