import { expect, test } from "vitest";
import { sql } from "../../platform/clickhouse/sql.js";
import { Unavailable } from "../../platform/errors.js";
import { int, record } from "../../schemas/avro.js";
import { testDatabase } from "../support/database.js";

test.each([
  ["Avro", record("Slow", { n: int })],
  ["JSON", undefined],
])("an insert of %s that does not return in time is given up, as one to try again", async (_, shape) => {
  const database = await testDatabase({ insertMs: 1000, otherMs: 60_000 });
  await database.run(sql`
    CREATE TABLE slow (n Int32, pause UInt8 MATERIALIZED sleepEachRow(3) + n) ENGINE = MergeTree ORDER BY n`);
  const table = { name: "slow", shape };
  await expect(database.insert(table, [{ n: 1 }])).rejects.toBeInstanceOf(Unavailable);
  await expect.poll(() => database.rows(sql`SELECT n FROM slow`), { timeout: 60_000 }).toEqual([{ n: 1 }]);
  // The row shows before the insert has ended, and closing does not wait for a statement that was given up.
  const running = sql`SELECT query FROM system.processes WHERE query_kind = 'Insert'`;
  await expect.poll(() => database.rows(running), { timeout: 60_000 }).toEqual([]);
});

test("a query that does not return in time is given up, and the next one is answered", async () => {
  const database = await testDatabase({ insertMs: 60_000, otherMs: 5000 });
  const slow = sql`SELECT sleepEachRow(1) FROM numbers(8) SETTINGS max_block_size = 1`;
  await expect(database.rows(slow)).rejects.toBeInstanceOf(Unavailable);
  expect(await database.rows(sql`SELECT 1 AS n`)).toEqual([{ n: 1 }]);
});
