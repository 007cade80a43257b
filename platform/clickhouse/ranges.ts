import type { Database } from "./database.js";
import { type Sql, sql } from "./sql.js";

const MOST_BYTES = 32 << 20;

interface Cutting {
  size: number;
  afterUrl?: string;
  where?: Sql;
  /** Text to cut by in a table that has no URL. */
  key?: Sql;
  /** Of a row, in bytes. Weighing reads all columns, which 0 saves where rows are known to be small. */
  weight?: Sql;
}

/**
 * Cuts a table that is sorted by URL into ranges of about `size` rows, or fewer if they are large. Each is a condition
 * on `url`, so that a table larger than memory can be read piece by piece.
 */
export async function* urlRanges(
  database: Database,
  from: Sql,
  { size, afterUrl = "", where = sql`1`, key = sql`url`, weight = sql`byteSize(*)` }: Cutting,
): AsyncGenerator<{ range: Sql; lastUrl: string }> {
  for (let after = afterUrl; ; ) {
    const cuts = await database.rows<{ lastUrl: string }>(sql`
      SELECT max(place) AS lastUrl FROM (
        SELECT place, sum(weight) OVER (ORDER BY place) AS upTo FROM (
          SELECT ${key} AS place, ${weight} AS weight FROM ${from}
          WHERE ${where} AND ${key} > ${after} ORDER BY ${key} LIMIT ${size}))
      GROUP BY intDiv(upTo, ${MOST_BYTES}) ORDER BY lastUrl`);
    if (cuts.length === 0) return;
    for (const { lastUrl } of cuts) {
      yield { range: sql`${where} AND ${key} > ${after} AND ${key} <= ${lastUrl}`, lastUrl };
      after = lastUrl;
    }
  }
}
