import { expect, test } from "vitest";
import { sql } from "../../platform/clickhouse/sql.js";
import { Unavailable } from "../../platform/errors.js";
import { int, record } from "../../schemas/avro.js";
import { testDatabase } from "../support/database.js";

test("an insert that does not return in time is given up, as one to try again", async () => {
  const database = await testDatabase({ insertMs: 1000 });
  await database.run(sql`
    CREATE TABLE slow (n Int32, pause UInt8 MATERIALIZED sleepEachRow(3) + n) ENGINE = MergeTree ORDER BY n`);
  const table = { name: "slow", shape: record("Slow", { n: int }) };
  await expect(database.insert(table, [{ n: 1 }])).rejects.toBeInstanceOf(Unavailable);
  await expect.poll(() => database.rows(sql`SELECT n FROM slow`), { timeout: 60_000 }).toEqual([{ n: 1 }]);
});
