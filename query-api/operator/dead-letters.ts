import { sql } from "../../platform/clickhouse/sql.js";
import type { Stores } from "../../platform/stores.js";
import { deadLettersTable } from "../../schemas/tables.js";
import type { DeadLetterState } from "../operations.js";

type Row = NonNullable<typeof deadLettersTable.row>;

const REPLAYED_AT_ONCE = 500;
const PREVIEW_BASE64 = 400;

export async function listDeadLetters({ database }: Stores, limit: number): Promise<DeadLetterState[]> {
  const rows = await database.rows<Row>(sql`
    SELECT at, topic, stage, reason, left(d.value64, ${PREVIEW_BASE64}) AS value64
    FROM freshet.dead_letters AS d FINAL WHERE NOT replayed ORDER BY at DESC LIMIT ${limit}`);
  return rows.map(({ at, topic, stage, reason, value64 }) => ({
    at: new Date(at).toISOString(),
    ...{ topic, stage, reason },
    preview: Buffer.from(value64, "base64")
      .toString()
      .replace(/\p{Cc}/gu, "·"),
  }));
}

/** A letter that fails again is a new one, with a later time, so this comes to an end. */
export async function replayDeadLetters({ database, log }: Stores): Promise<number> {
  const began = Date.now();
  for (let count = 0; ; ) {
    const rows = await database.rows<Row>(sql`
      SELECT * FROM freshet.dead_letters FINAL WHERE NOT replayed AND at < ${began} ORDER BY at LIMIT ${REPLAYED_AT_ONCE}`);
    if (rows.length === 0) return count;
    await log.append(rows.map(({ topic, key, value64 }) => ({ topic, key, value: Buffer.from(value64, "base64") })));
    await database.insert(
      deadLettersTable,
      rows.map((row) => ({ ...row, replayed: true })),
    );
    count += rows.length;
  }
}
