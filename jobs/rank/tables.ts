import type { Database } from "../../platform/clickhouse/database.js";
import { Sql, sql } from "../../platform/clickhouse/sql.js";
import type { Table } from "../../schemas/tables.js";
import type { Pace } from "./pace.js";
import { RowReader } from "./row-reader.js";

/** A range holds about this many links, with each page counted as some links more. */
const LINKS_PER_RANGE = 200_000;
const LINKS_PER_PAGE = 20;

/** The graph's tables as one pass sees them: cut into ranges of URLs that are small enough to hold. */
export interface Tables {
  /** The highest version that any pass has stored. */
  version: number;
  /** No fewer than the links there are. */
  links: number;
  /** The latest rows, in order of URL, from `width` ranges at a time. */
  ranges(table: Table, columns: Sql, width?: number): AsyncGenerator<RowReader>;
}

export async function surveyTables(database: Database): Promise<Tables> {
  const [{ version, links, ends }] = await database.rows<{ version: number; links: number; ends: string[] }>(sql`
    SELECT
      (SELECT max(version) FROM (
        SELECT version FROM freshet.link_ranks
        UNION ALL SELECT version FROM freshet.standings
        UNION ALL SELECT version FROM freshet.page_anchors
      )) AS version,
      sum(size) AS links,
      arraySort(groupArrayIf(url, upTo % ${LINKS_PER_RANGE} < size)) AS ends
    FROM (
      SELECT url, size, sum(size) OVER (ORDER BY url) AS upTo
      FROM (SELECT url, max(length(flags)) + ${LINKS_PER_PAGE} AS size FROM freshet.page_links GROUP BY url)
    )`);
  return {
    version,
    links,
    async *ranges(table, columns, width = 1) {
      const cuts = ["", ...ends.filter((_, at) => (at + 1) % width === 0)];
      for (const [at, after] of cuts.entries()) {
        const upTo = at + 1 < cuts.length ? sql`AND url <= ${cuts[at + 1]}` : sql``;
        const query = sql`SELECT ${columns} FROM ${new Sql(table.name)} FINAL WHERE url > ${after} ${upTo} ORDER BY url`;
        yield new RowReader(await database.bytes(query, "RowBinary"));
      }
    },
  };
}

export const eachRow = (reader: RowReader, pace: Pace, read: () => void): Promise<void> =>
  pace.while(() => reader.at < reader.bytes.length, read);
