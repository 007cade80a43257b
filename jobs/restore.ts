import type { Database } from "../platform/clickhouse/database.js";
import { sql } from "../platform/clickhouse/sql.js";
import { UserError } from "../platform/errors.js";
import { type Lent, Output } from "../platform/runner/processor.js";
import { signal } from "../schemas/records/control.js";
import { marksTable } from "../schemas/tables.js";
import { graphChanged } from "../schemas/topics.js";

export interface Backup {
  created_at: string;
  migration: number;
  pieces: { table: string; read(): Promise<Buffer> }[];
  /** Called once the tables are known to be free to take it. */
  beforeFirst(): Promise<void>;
  afterLast(): Promise<unknown>;
}

/** Fills empty tables from a backup. Every write can be repeated, so a restore that was cut short can be run again. */
export async function restoreTables(database: Database, { write }: Lent, backup: Backup): Promise<void> {
  const mark = `restoring ${backup.created_at}`;
  const [{ migration, isEmpty, isBegun }] = await database.rows<Record<string, number>>(sql`
    SELECT
      (SELECT max(number) FROM freshet.migrations) AS migration,
      (SELECT count() FROM freshet.known_urls) + (SELECT count() FROM freshet.sources) = 0 AS isEmpty,
      (SELECT max(value) FROM freshet.marks WHERE name = ${mark}) = 1 AS isBegun`);
  if (backup.migration > migration) throw new UserError("the backup is from a newer Freshet: upgrade to restore it");
  if (!isEmpty && !isBegun) throw new UserError("there is data here already: restore into a new folder or database");
  await write(new Output().insert(marksTable, [{ name: mark, value: 1 }]));
  await backup.beforeFirst();

  // Backwards, so that no visit is there before its page.
  for (const { table, read } of backup.pieces.toReversed())
    await database.insertFile(`freshet.${table}`, [await read()]);
  // A page fetched while the backup was being made may differ from what its last recorded visit saw.
  await database.run(sql`
    INSERT INTO freshet.visits
    SELECT * REPLACE ('' AS checksum) FROM freshet.visits FINAL WHERE url GLOBAL IN (
      SELECT url FROM (
        SELECT url, version AS stored, 0 AS visited FROM freshet.page_tokens
        UNION ALL SELECT url, version, 0 FROM freshet.page_links
        UNION ALL SELECT url, 0, visitedAt FROM freshet.visits)
      GROUP BY url HAVING max(stored) > max(visited))`);
  await backup.afterLast();
  await write(new Output().insert(marksTable, [{ name: mark, value: 2 }]).send(graphChanged, signal()));
}
