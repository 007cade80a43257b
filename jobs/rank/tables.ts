import type { Database } from "../../platform/clickhouse/database.js";
import { Sql, sql } from "../../platform/clickhouse/sql.js";
import { awaitedLater } from "../../platform/errors.js";
import { FAILING_FROM } from "../../schemas/records/graph.js";
import type { Table } from "../../schemas/tables.js";
import type { Pace } from "./pace.js";
import { RowReader } from "./row-reader.js";

/** A range holds about this many links, with each page counted as some links more. */
const LINKS_PER_RANGE = 200_000;
const LINKS_PER_PAGE = 20;
const URLS_PER_QUERY = 1_000;
/** The `width` for rows of a few numbers. */
export const NARROW = 16;

/** Whether so many rows are quicker to ask for by URL than to find by reading all. */
export const isFew = (rows: number, all: number): boolean => 4 * rows <= all;

/** The graph's tables as one pass sees them: cut into ranges of URLs that are small enough to hold. */
export interface Tables {
  /** The highest version that any pass has stored. */
  version: number;
  pages: number;
  /** No fewer than the links there are. */
  links: number;
  /** The latest rows, in order of URL, from `width` ranges at a time. */
  ranges(table: Table, columns: Sql, width?: number): AsyncGenerator<RowReader>;
  /** The latest rows of these URLs. */
  rowsOf(table: Table, columns: Sql, urls: string[]): AsyncGenerator<RowReader>;
}

export async function surveyTables(database: Database): Promise<Tables> {
  const [{ ends, ...sizes }] = await database.rows<Omit<Tables, "ranges" | "rowsOf"> & { ends: string[] }>(sql`
    SELECT
      (SELECT max(version) FROM (
        SELECT version FROM freshet.link_ranks
        UNION ALL SELECT version FROM freshet.standings
        UNION ALL SELECT version FROM freshet.page_anchors
      )) AS version,
      count() AS pages,
      sum(size) AS links,
      arraySort(groupArrayIf(url, upTo % ${LINKS_PER_RANGE} < size)) AS ends
    FROM (
      SELECT url, size, sum(size) OVER (ORDER BY url) AS upTo
      FROM (SELECT url, max(length(flags)) + ${LINKS_PER_PAGE} AS size FROM freshet.page_links GROUP BY url)
    )`);
  async function read(table: Table, columns: Sql, where: Sql): Promise<RowReader> {
    const query = sql`SELECT ${columns} FROM ${new Sql(table.name)} FINAL WHERE ${where} ORDER BY url`;
    return new RowReader(await database.bytes(query, "RowBinary"));
  }

  return {
    ...sizes,
    async *ranges(table, columns, width = 1) {
      const cuts = ["", ...ends.filter((_, at) => (at + 1) % width === 0)];
      const readRange = (at: number) =>
        read(table, columns, sql`url > ${cuts[at]} ${at + 1 < cuts.length ? sql`AND url <= ${cuts[at + 1]}` : sql``}`);
      // ClickHouse reads the next range while this one is worked on.
      for (let at = 1, reading = readRange(0); at <= cuts.length; at++) {
        const range = await reading;
        if (at < cuts.length) reading = awaitedLater(readRange(at));
        yield range;
      }
    },
    async *rowsOf(table, columns, urls) {
      for (let at = 0; at < urls.length; at += URLS_PER_QUERY) {
        yield read(table, columns, sql`url IN ${urls.slice(at, at + URLS_PER_QUERY)}`);
      }
    },
  };
}

/** The pages that are in the index although they can no longer be fetched. */
export async function failingUrls(database: Database): Promise<Set<string>> {
  const rows = await database.rows<{ url: string }>(
    sql`SELECT url FROM freshet.visits FINAL WHERE status = 'indexed' AND failures >= ${FAILING_FROM}`,
  );
  return new Set(rows.map(({ url }) => url));
}

export const eachRow = (reader: RowReader, pace: Pace, read: () => void): Promise<void> =>
  pace.while(() => reader.at < reader.bytes.length, read);
