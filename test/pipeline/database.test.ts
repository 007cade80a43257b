import { expect, test } from "vitest";
import { urlRanges } from "../../platform/clickhouse/ranges.js";
import { sql } from "../../platform/clickhouse/sql.js";
import { Unavailable } from "../../platform/errors.js";
import { enumeration, int, record } from "../../schemas/avro.js";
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
});

test("a query that does not return in time is given up, and the next one is answered", async () => {
  const database = await testDatabase({ insertMs: 60_000, otherMs: 5000 });
  const slow = sql`SELECT sleepEachRow(1) FROM numbers(8) SETTINGS max_block_size = 1`;
  await expect(database.rows(slow)).rejects.toBeInstanceOf(Unavailable);
  expect(await database.rows(sql`SELECT 1 AS n`)).toEqual([{ n: 1 }]);
});

test("rows that can never go in are refused for good, and a missing table is waited for", async () => {
  const database = await testDatabase();
  await database.run(sql`CREATE TABLE few (n UInt32, kind Enum8('a' = 1)) ENGINE = MergeTree ORDER BY n`);
  const isForGood = (insert) => insert.then(String, (error) => !(error instanceof Unavailable));
  expect(await isForGood(database.insert({ name: "few" }, [{ n: 1, kind: "b" }]))).toBe(true);
  expect(await isForGood(database.insert({ name: "few" }, [{ n: -5, kind: "a" }]))).toBe(true);
  const cutShort = [Buffer.from([0x80])];
  expect(
    await isForGood(
      database.insertEncoded(
        { name: "few", shape: record("Few", { n: int, kind: enumeration("Kind", ["a"]) }) },
        cutShort,
      ),
    ),
  ).toBe(true);
  expect(await isForGood(database.insert({ name: "absent" }, [{ n: 1 }]))).toBe(false);
});

test("a closed database starts no statement", async () => {
  const database = await testDatabase();
  await database.close();
  await expect(database.rows(sql`SELECT 1`)).rejects.toThrow("closed");
});

test("ranges cover a table once, and are short where its rows are large", async () => {
  const database = await testDatabase();
  await database.run(sql`CREATE TABLE bodies (url String, body String) ENGINE = MergeTree ORDER BY url`);
  await database.run(sql`
    INSERT INTO bodies SELECT toString(1000 + number), repeat('a', if(number < 100, 1, 1000000)) FROM numbers(200)`);
  const counts = [];
  for await (const { range } of urlRanges(database, sql`bodies`, { size: 100 })) {
    counts.push((await database.rows(sql`SELECT url FROM bodies WHERE ${range}`)).length);
  }
  expect(counts).toEqual([100, 33, 34, 33]);
});
