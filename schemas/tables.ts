import type { DeadLetter, SearchMade } from "./records/control.js";
import type { PageFetched, Visit } from "./records/crawl.js";
import type { PageAnchors, PageLinks, RankUpdated } from "./records/graph.js";
import type { PageTokens } from "./records/tokens.js";

/** A ClickHouse table and the rows that go into it. The DDL is in migrations/. */
export interface Table<Row = unknown> {
  readonly name: string;
  /** Needed only where a row has a field that the table does not store as it is. */
  readonly columns?: [string, ...string[]];
  readonly row?: Row;
}

const table = <Row>(name: string): Table<Row> => ({ name: `freshet.${name}` });

export const SOURCE_KINDS = ["site", "sitemap", "feed"] as const;

export interface Source {
  url: string;
  kind: (typeof SOURCE_KINDS)[number];
  /** Where `url` led after its redirects. */
  landing: string;
  /** The prefix of the URLs that a site lets in; "" for a sitemap or feed, which lets in what it lists. */
  scope: string;
  /** The origin that the operator named, if it was private then; otherwise "". */
  privateOrigin: string;
  trusted: boolean;
  /** Of the settings that decide what is let in, to notice when they change. */
  rulesHash: string;
  addedAt: number;
  version: number;
  removed: boolean;
}

/** Columns left out keep what they had: each is merged by its own minimum or maximum. */
export interface KnownUrl {
  url: string;
  host: string;
  /** An index into URL_KINDS. */
  kind?: number;
  depth?: number;
  hops?: number;
  sameness?: number;
  sponsors?: string[];
  /** Why it was not let in when it was found. It counts only while nothing wants the URL. */
  refusal?: string;
  importance?: number;
  foundOn?: string;
  /** It is due if it was last visited before this. 1 asks for a first visit only. */
  wantedAt?: number;
  /** When it was last asked for in the submitted lane, and in the news lane. */
  submittedAt?: number;
  announcedAt?: number;
  leasedAt?: number;
}

export type StoredPage = Omit<PageFetched, "task" | "body"> & {
  url: string;
  version: number;
  depth: number;
  body64: string;
};

export const sourcesTable = table<Source>("sources");
export const knownUrlsTable = table<KnownUrl>("known_urls");
export const visitsTable = table<Visit & { host: string }>("visits");
export const repositoryTable = {
  ...table<StoredPage>("repository"),
  columns: ["* EXCEPT (body)", "body64"],
} satisfies Table;
export const marksTable = table<{ name: string; value: number }>("marks");
export const deadLettersTable = table<Omit<DeadLetter, "value"> & { value64: string; replayed?: boolean }>(
  "dead_letters",
);
export const searchesTable = table<SearchMade>("searches");
export const pageTokensTable = table<PageTokens>("page_tokens");
export const pageLinksTable = table<PageLinks>("page_links");
export const pageAnchorsTable = table<PageAnchors>("page_anchors");
export const standingsTable = table<RankUpdated>("standings");

/** The rank pass's exact figures, behind the views `ranks` and `links`. */
export interface LinkRank {
  url: string;
  version: number;
  mass: number;
  trust: number;
  spam: number;
  leadsTo: string;
}

export const linkRanksTable = table<LinkRank>("link_ranks");
