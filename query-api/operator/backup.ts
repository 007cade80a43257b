import type { Database } from "../../platform/clickhouse/database.js";
import { urlRanges } from "../../platform/clickhouse/ranges.js";
import { Sql, sql } from "../../platform/clickhouse/sql.js";
import { UserError } from "../../platform/errors.js";
import type { BackupCursor, BackupPiece } from "../operations.js";
import type { StatusReader } from "./status.js";

/** Small enough that passing one through the API's thread holds up no search for long. */
const PIECE_BYTES = 4 << 20;
const ROWS = { first: 100, most: 200_000, growth: 4 };
const AVRO = sql`SETTINGS output_format_avro_codec = 'snappy'`;

/** What a restore works out again from the visits. A later value would claim a page that the backup may lack. */
const KNOWN_URL_COLUMNS = sql`* REPLACE (
  toUInt128(0) AS lastVisit, toUInt8(0) AS visitedKind, toUInt8(0) AS visitedDated,
  toUInt16(65535) AS visitedDepth, toInt64(0) AS leasedAt)`;

/**
 * Visits go first, so that every other table is at least as new as the record of what has been fetched. Subscriptions
 * hold secrets, and are made anew after a restore.
 */
function storedTables(database: Database) {
  return database.rows<{ name: string; hasUrl: boolean; hasTime: boolean }>(sql`
    SELECT table AS name, toBool(countIf(c.name = 'url')) AS hasUrl, toBool(countIf(c.name = 'at')) AS hasTime
    FROM system.columns AS c
    WHERE database = 'freshet' AND table NOT IN ('migrations', 'subscriptions')
      AND table IN (SELECT name FROM system.tables WHERE database = 'freshet' AND engine NOT LIKE '%View')
    GROUP BY table ORDER BY table != 'visits', table`);
}

/**
 * A backup is the tables alone, read while the pipeline runs. It needs no topic, because the stages are made to catch
 * up before and after the visits are read: whatever was acknowledged, or came of a recorded visit, is then in a table.
 */
export async function backupPiece(
  database: Database,
  status: StatusReader,
  cursor: BackupCursor | undefined,
): Promise<BackupPiece> {
  const tables = await storedTables(database);
  const at = cursor ? tables.findIndex(({ name }) => name === cursor.table) : 0;
  if (at < 0) throw new UserError(`there is no table ${cursor?.table}`);
  const { name, hasUrl, hasTime } = tables[at];
  const { after = "", rows = ROWS.first } = cursor ?? {};
  if (at <= 1 && after === "") await status.caughtUp();

  const from = new Sql(`freshet.${name}`);
  const key = hasUrl ? sql`url` : hasTime ? sql`leftPad(toString(at), 16, '0')` : sql`'all'`;
  const { value: part } = await urlRanges(database, from, { size: rows, afterUrl: after, key }).next();
  const [{ migration }] = await database.rows<BackupPiece>(
    sql`SELECT max(number) AS migration FROM freshet.migrations`,
  );
  if (!part) return { migration, table: name, avro: "", next: tables[at + 1] ? { table: tables[at + 1].name } : null };

  const columns = name === "known_urls" ? KNOWN_URL_COLUMNS : sql`*`;
  const avro = await database.bytes(sql`SELECT ${columns} FROM ${from} FINAL WHERE ${part.range} ${AVRO}`, "Avro");
  const nextRows = Math.ceil(Math.min(ROWS.most, rows * Math.min(ROWS.growth, PIECE_BYTES / avro.length)));
  const next = { table: name, after: part.lastUrl, rows: nextRows };
  return { migration, table: name, avro: avro.toString("base64"), next };
}
