import type { Database } from "./database.js";
import { type Sql, sql } from "./sql.js";

interface Cutting {
  size: number;
  afterUrl?: string;
  where?: Sql;
  /** Text to cut by in a table that has no URL. */
  key?: Sql;
}

/**
 * Cuts a table that is sorted by URL into ranges of about `size` rows, each as a condition on `url`, so that a table
 * larger than memory can be read piece by piece.
 */
export async function* urlRanges(
  database: Database,
  from: Sql,
  { size, afterUrl = "", where = sql`1`, key = sql`url` }: Cutting,
): AsyncGenerator<{ range: Sql; lastUrl: string }> {
  for (let after = afterUrl; ; ) {
    const [{ lastUrl }] = await database.rows<{ lastUrl: string }>(sql`
      SELECT max(place) AS lastUrl
      FROM (SELECT ${key} AS place FROM ${from} WHERE ${where} AND ${key} > ${after} ORDER BY ${key} LIMIT ${size})`);
    if (lastUrl === "") return;
    yield { range: sql`${where} AND ${key} > ${after} AND ${key} <= ${lastUrl}`, lastUrl };
    after = lastUrl;
  }
}
