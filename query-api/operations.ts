import type { TopicSchema } from "../platform/registry/schemas.js";
import type { SearchMade } from "../schemas/records/control.js";
import type { Source } from "../schemas/tables.js";
import type { DeadLetterState, SourceState, SqlResult, Status, Submission, UrlStory } from "./answers.js";
import type { PushOperations } from "./news/push/operations.js";

export type * from "./answers.js";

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
export interface Operations extends PushOperations {
  /** Resolves once the accepted URLs are durable. */
  submit(urls: string[], options: { anonymous: boolean }): Promise<Submission>;
  why(url: string): Promise<UrlStory>;
  addSource(source: { url: string; kind: Source["kind"]; trusted?: boolean }): Promise<SourceState>;
  addFeeds(urls: string[]): Promise<Submission>;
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
