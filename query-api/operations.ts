import type { TopicSchema } from "../platform/registry/schemas.js";
import type { SearchMade } from "../schemas/records/control.js";
import type { Source } from "../schemas/tables.js";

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
  kind: Source["kind"];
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

export interface BackupCursor {
  table: string;
  after?: string;
  rows?: number;
}

export interface BackupPiece {
  migration: number;
  table: string;
  /** An Avro container of some of the table's rows, in base64, or "". */
  avro: string;
  next: BackupCursor | null;
}

export type { SearchMade };

/**
 * What the API asks of the stores. The API runs on a thread of its own, so arguments and results are plain data.
 * A method rejects with `UserError` for a bad request and with `Unavailable` while a store is down.
 */
export interface Operations {
  /** Resolves once the accepted URLs are durable. */
  submit(urls: string[], options: { anonymous: boolean }): Promise<Submission>;
  why(url: string): Promise<UrlStory>;
  addSource(source: { url: string; kind: Source["kind"]; trusted?: boolean }): Promise<SourceState>;
  listSources(): Promise<SourceState[]>;
  /** False if there is no such source. */
  removeSource(url: string): Promise<boolean>;
  /** The origins of the sites that are crawled. */
  siteOrigins(): Promise<string[]>;
  status(): Promise<Status>;
  sql(text: string): Promise<SqlResult>;
  recordSearches(searches: SearchMade[]): Promise<void>;
  deadLetters(limit: number): Promise<DeadLetterState[]>;
  /** Gives the number sent again. */
  replayDeadLetters(): Promise<number>;
  /** What other people's producers have added to Freshet's own schema registry. */
  registeredSchemas(): Promise<TopicSchema[]>;
  registerSchema(added: TopicSchema): Promise<void>;
  /** Starts parsing the repository again. `status` is idle once that is done. */
  reindex(): Promise<void>;
  backupPiece(from?: BackupCursor): Promise<BackupPiece>;
}
