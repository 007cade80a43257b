import { Sql, sql } from "../../platform/clickhouse/sql.js";
import { pageAnchorsTable, pageTokensTable, standingsTable, type Table } from "../../schemas/tables.js";
import { pagesAnchors, pagesTokens, ranksUpdated, type Topic } from "../../schemas/topics.js";

/** Each query node reads as a group of its own, named by this and the node's id. */
export const SERVE_PREFIX = "serve-";
export const URGENT_PREFIX = "urgent-";

export interface Served {
  /** Its name among the index writer's changes. */
  part: "pages" | "anchors" | "ranks";
  topic: Topic;
  /** The table that holds what the topic has carried, and the stage that puts it there. */
  table: Table;
  storedBy: string;
  /** Its field that is not text, and so crosses JSON in base64. */
  binary?: string;
  rowsAtOnce: number;
  /** What a byte of it costs to index, against one of a page. */
  work: number;
}

/** What a serving index is made of. */
export const SERVED: readonly Served[] = [
  {
    part: "pages",
    topic: pagesTokens,
    table: pageTokensTable,
    storedBy: "index",
    binary: "occurrences",
    rowsAtOnce: 1000,
    work: 1,
  },
  { part: "anchors", topic: pagesAnchors, table: pageAnchorsTable, storedBy: "standings", rowsAtOnce: 50_000, work: 3 },
  { part: "ranks", topic: ranksUpdated, table: standingsTable, storedBy: "standings", rowsAtOnce: 100_000, work: 1 },
];

/** Of the rows in a range, to be read as JSON and then by `recordOf`. */
export const rowsQuery = ({ table, binary }: Served, range: Sql): Sql =>
  sql`SELECT * ${new Sql(binary ? `REPLACE (base64Encode(${binary}) AS ${binary})` : "")}
    FROM ${new Sql(table.name)} FINAL WHERE ${range}`;

export const recordOf = ({ binary }: Served, row: Record<string, string>): unknown =>
  binary ? { ...row, [binary]: Buffer.from(row[binary], "base64") } : row;

export const SERVED_TOPICS = SERVED.map(({ topic }) => topic);
