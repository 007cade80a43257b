import type { Database } from "./database.js";
import { type Sql, sql } from "./sql.js";

/**
 * Cuts a table that is sorted by URL into ranges of about `size` rows, each as a condition on `url`, so that a table
 * larger than memory can be read piece by piece.
 */
export async function* urlRanges(
  database: Database,
  from: Sql,
  { size, afterUrl = "", where = sql`1` }: { size: number; afterUrl?: string; where?: Sql },
): AsyncGenerator<{ range: Sql; lastUrl: string }> {
  for (let after = afterUrl; ; ) {
    const [{ lastUrl }] = await database.rows<{ lastUrl: string }>(
      sql`SELECT max(url) AS lastUrl FROM (SELECT url FROM ${from} WHERE ${where} AND url > ${after} ORDER BY url LIMIT ${size})`,
    );
    if (lastUrl === "") return;
    yield { range: sql`${where} AND url > ${after} AND url <= ${lastUrl}`, lastUrl };
    after = lastUrl;
  }
}
