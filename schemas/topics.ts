import type { RecordShape } from "./avro.js";
import { DeadLetter, ReindexStep, SearchesMade, Signal } from "./records/control.js";
import { PageFetched, UrlScheduled, UrlSubmitted, UrlsFound, UrlsUrgent, Visit } from "./records/crawl.js";
import { PageAnchors, PageLinks, RankUpdated } from "./records/graph.js";
import { Hint, Listing, Story } from "./records/news.js";
import { PageTokens } from "./records/tokens.js";

export interface Topic<T = unknown> {
  /** Without the prefix that Kafka's topics get. */
  readonly name: string;
  readonly shape: RecordShape<T>;
  /** Records with one key keep their order. A topic with no key has one partition, and so one reader a group. */
  key?(value: T): string;
  /** Lets other people's producers send text in place of Avro. Throws on text that it cannot read. */
  fromText?(text: string): T;
}

const topic = <T>(
  name: string,
  shape: RecordShape<T>,
  rest: NoInfer<Omit<Topic<T>, "name" | "shape">> = {},
): Topic<T> => ({
  name,
  shape,
  ...rest,
});

const byUrl = { key: ({ url }: { url: string }) => url };
const byTaskUrl = { key: ({ task }: PageFetched) => task.url };

function submissionFromText(text: string): UrlSubmitted {
  const { url } = text.startsWith("{") ? (JSON.parse(text) as { url?: unknown }) : { url: text };
  if (typeof url !== "string") throw new Error('the JSON object has no "url" string');
  return { url, anonymous: false };
}

export const urlsSubmitted = topic("urls.submitted", UrlSubmitted, { ...byUrl, fromText: submissionFromText });
export const urlsFound = topic("urls.found", UrlsFound, { key: ({ foundOn }) => foundOn });
export const urlsUrgent = topic("urls.urgent", UrlsUrgent);
/** Keyed by host, so that one fetcher owns a host's politeness. */
export const urlsScheduled = topic("urls.scheduled", UrlScheduled, { key: ({ url }) => new URL(url).hostname });
export const urlsVisited = topic("urls.visited", Visit, byUrl);
export const pagesFetched = topic("pages.fetched", PageFetched, byTaskUrl);
/** The fast lane: news never waits behind a bulk crawl's pages. */
export const pagesFetchedUrgent = topic("pages.fetched-urgent", PageFetched, byTaskUrl);
export const pagesTokens = topic("pages.tokens", PageTokens, byUrl);
/** Copies of the fast lane's tokens, which a query node takes in ahead of a bulk crawl's. */
export const pagesTokensUrgent = topic("pages.tokens-urgent", PageTokens, byUrl);
export const pagesLinks = topic("pages.links", PageLinks, byUrl);
export const pagesAnchors = topic("pages.anchors", PageAnchors, byUrl);
export const ranksUpdated = topic("ranks.updated", RankUpdated, byUrl);
export const newsListed = topic("news.listed", Listing, byUrl);
/** Keyed by host, so that one reader counts all the pings that bear on it. */
export const newsHinted = topic("news.hinted", Hint, { key: ({ url }) => new URL(url).hostname });
export const newsRealtime = topic("news.realtime", Story, byUrl);
export const hubsChanged = topic("hubs.changed", Signal);
export const crawlChanged = topic("crawl.changed", Signal);
export const graphChanged = topic("graph.changed", Signal);
export const reindexSteps = topic("reindex.steps", ReindexStep);
export const searchesMade = topic("searches.made", SearchesMade);
export const deadLetters = topic("dead-letters", DeadLetter);

export const TOPICS: readonly Topic[] = [
  urlsSubmitted,
  urlsFound,
  urlsUrgent,
  urlsScheduled,
  urlsVisited,
  pagesFetched,
  pagesFetchedUrgent,
  pagesTokens,
  pagesTokensUrgent,
  pagesLinks,
  pagesAnchors,
  ranksUpdated,
  newsListed,
  newsHinted,
  newsRealtime,
  hubsChanged,
  crawlChanged,
  graphChanged,
  reindexSteps,
  searchesMade,
  deadLetters,
];
