// What the API answers. The client exports these types, so this file imports nothing.

export interface Submission {
  accepted: number;
  rejected: { url: string; reason: string }[];
}

export interface UrlStory {
  url: string;
  status: "unknown" | "queued" | "indexed" | "excluded" | "duplicate" | "redirected" | "gone" | "failed";
  reason: string;
  /** The other columns of its row in the crawl_list view, where it has one. */
  [column: string]: unknown;
}

export interface SourceState {
  url: string;
  kind: "site" | "sitemap" | "feed";
  scope: string | null;
  trusted: boolean;
  added_at: string;
  /** Those of the source's own URL. */
  status: UrlStory["status"];
  reason: string;
  last_crawled_at: string | null;
}

export interface StageState {
  name: string;
  reads: string[];
  writes: string[];
  /** Records waiting, and records handled since the topics began. */
  lag: number;
  handled: number;
}

export interface Status {
  idle: boolean;
  pages_indexed: number;
  urls_queued: number;
  /** How many URLs have each status. */
  urls: Record<string, number>;
  dead_letters: number;
  /** By stage. */
  lag: Record<string, number>;
  stages: StageState[];
}

export interface SqlResult {
  columns: string[];
  rows: Record<string, unknown>[];
}

export interface DeadLetterState {
  at: string;
  topic: string;
  stage: string;
  reason: string;
  /** The start of the record, as text. */
  preview: string;
}

export interface LatestStory {
  url: string;
  title: string;
  summary: string;
  source: string;
  published_at: string;
  copies: { url: string; title: string }[];
}

export interface Trend {
  word: string;
  qdf: number;
  stories: number;
  sources: number;
}

export interface News {
  stories: LatestStory[];
  trending: Trend[];
}
