import { expect, test } from "vitest";
import { sql } from "../../platform/clickhouse/sql.js";
import { Unavailable } from "../../platform/errors.js";
import { int, record } from "../../schemas/avro.js";
import { testDatabase } from "../support/database.js";

test.each([
  ["Avro", record("Slow", { n: int })],
  ["JSON", undefined],
])("an insert of %s that does not return in time is given up, as one to try again", async (_, shape) => {
  const database = await testDatabase({ insertMs: 1000 });
  await database.run(sql`
    CREATE TABLE slow (n Int32, pause UInt8 MATERIALIZED sleepEachRow(3) + n) ENGINE = MergeTree ORDER BY n`);
  const table = { name: "slow", shape };
  await expect(database.insert(table, [{ n: 1 }])).rejects.toBeInstanceOf(Unavailable);
  await expect.poll(() => database.rows(sql`SELECT n FROM slow`), { timeout: 60_000 }).toEqual([{ n: 1 }]);
});
