import type { RecordShape } from "./avro.js";
import type { DeadLetter, SearchMade } from "./records/control.js";
import { StoredPage, type Visit } from "./records/crawl.js";
import { PageAnchors, PageLinks, RankUpdated } from "./records/graph.js";
import { PageTokens } from "./records/tokens.js";

/** A ClickHouse table and the rows that go into it. The DDL is in migrations/. */
export interface Table<Row = unknown> {
  readonly name: string;
  readonly shape?: RecordShape<Row>;
  readonly row?: Row;
}

/** A table whose columns are named as a record's fields, and which takes that record's Avro as it is. */
export type AvroTable<Row = unknown> = Table<Row> & { readonly shape: RecordShape<Row> };

export const table = <Row>(name: string): Table<Row> => ({ name: `freshet.${name}` });
export const avroTable = <Row>(name: string, shape: RecordShape<Row>): AvroTable<Row> => ({
  ...table<Row>(name),
  shape,
});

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
  /** As `kindClaimOf` gives it. */
  kindClaim?: number;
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
  leasedAs?: number;
  /** The earliest that any feed has given. */
  publishedAt?: number;
  updatedAt?: number;
}

export const sourcesTable = table<Source>("sources");
export const knownUrlsTable = table<KnownUrl>("known_urls");
export const visitsTable = table<Visit & { host: string }>("visits");
export const repositoryTable = avroTable("repository", StoredPage);
export const marksTable = table<{ name: string; value: number }>("marks");
export const deadLettersTable = table<Omit<DeadLetter, "value"> & { value64: string; replayed?: boolean }>(
  "dead_letters",
);
export const searchesTable = table<SearchMade>("searches");
export const pageTokensTable = avroTable("page_tokens", PageTokens);
export const pageLinksTable = avroTable("page_links", PageLinks);
export const pageAnchorsTable = avroTable("page_anchors", PageAnchors);
export const standingsTable = avroTable("standings", RankUpdated);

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
