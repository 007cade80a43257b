import { readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sql } from "../../platform/clickhouse/sql.js";
import { UserError } from "../../platform/errors.js";
import { runUserSql, SQL_LIMITS } from "../../query-api/sql/run-user-sql.js";
import { hostOf } from "../../web/url.js";
import { testDatabase } from "../support/database.js";
import { scratchFolder } from "../support/scratch.js";

const outcomeOf = (database, text, limits = {}) =>
  runUserSql(database, text, { ...SQL_LIMITS, ...limits }).then(
    ({ rows }) => rows,
    (error) => (error instanceof UserError ? error.message : error),
  );

test("a SELECT runs as people type it, and its values keep their meaning", async () => {
  const database = await testDatabase();
  const cases = [
    ["\ufeff-- how many\r\nselect count(*) n from pages;\r\n", [{ n: 0 }]],
    ["WITH p AS (SELECT url FROM pages) SELECT count() AS n FROM p JOIN ranks USING url -- end", [{ n: 0 }]],
    ["SELECT 1 AS n UNION ALL SELECT 1", [{ n: 1 }, { n: 1 }]],
    ["SELECT arrayJoin([1, 3, 2]) AS `my n` ORDER BY 1 DESC LIMIT 2", [{ "my n": 3 }, { "my n": 2 }]],
    ["SELECT 'a; DROP\n file(x) (alias b)' AS text", [{ text: "a; DROP\n file(x) (alias b)" }]],
    ["SELECT 18446744073709551615 AS big, [toUInt64(7)] AS small", [{ big: "18446744073709551615", small: [7] }]],
    [
      "SELECT toDecimal128('12345678901234567890.125', 3) AS a, toDecimal64(1.5, 3) AS b, 1 / 3e7 AS c, 1 / 3 AS d",
      [{ a: "12345678901234567890.125", b: 1.5, c: 1 / 3e7, d: 1 / 3 }],
    ],
    [
      `SELECT '" 12345678901234567890\\\\' AS a, if(1, toInt64(1), 'a') AS b`,
      [{ a: '" 12345678901234567890\\', b: 1 }],
    ],
    ["SELECT arrayJoin(version) AS a, [file, 1] AS b FROM (SELECT [7] AS version, 2 AS file)", [{ a: 7, b: [2, 1] }]],
    ["SELECT toDateTime(0) AS at, NULL AS nothing", [{ at: "1970-01-01T00:00:00Z", nothing: null }]],
    ["SELECT CASE WHEN 1 BETWEEN 0 AND 2 THEN 'y' END AS a, 'x' ILIKE 'X%' AS b", [{ a: "y", b: 1 }]],
    ["SELECT round(avg(1), 1) AS a, countIf(1 IN (1, 2)) AS b, coalesce(NULL, 2) AS c", [{ a: 1, b: 1, c: 2 }]],
    ["SELECT row_number() OVER (ORDER BY 1) AS n, domain('http://a.test/') AS h", [{ n: 1, h: "a.test" }]],
    ["SELECT extract(YEAR FROM toDate(0) + INTERVAL 1 YEAR) AS y, CAST('2' AS Int8) AS n", [{ y: 1971, n: 2 }]],
    ["SELECT count() AS n FROM pages WHERE NOT EXISTS (SELECT 1 FROM links)", [{ n: 0 }]],
  ];
  for (const [text, rows] of cases) expect.soft(await outcomeOf(database, text), text).toEqual(rows);
});

test("a query writes nothing and reads nothing but the views", async () => {
  const database = await testDatabase();
  await database.run(sql`INSERT INTO freshet.marks VALUES ('kept', 1)`);
  const folder = await scratchFolder();
  const file = join(folder, "private.csv");
  await writeFile(file, "word\nhidden\n");
  const climbing = `${"/..".repeat(20)}${file}`;
  const cases = [
    ["TRUNCATE TABLE freshet.marks", /Only one SELECT/],
    ["SELECT 1; TRUNCATE TABLE freshet.marks", /Multi-statements/],
    ["WITH 1 AS a INSERT INTO freshet.marks SELECT 'b', a", /Only one SELECT/],
    [`SELECT 1 INTO OUTFILE '${folder}/out.csv'`, /Only one SELECT/],
    ["SELECT 1 FORMAT CSV", /Only one SELECT/],
    ["SELECT * FROM (SELECT 1 SETTINGS max_threads = 9)", /settings/i],
    ["SELECT * FROM freshet.marks", /not one of the views: .*pages/],
    ["SELECT (SELECT count() FROM system.tables)", /not one of the views/],
    ["SELECT * FROM pages, freshet.marks", /not one of the views/],
    ["WITH pages AS (SELECT * FROM freshet.marks) SELECT * FROM pages", /not one of the views/],
    ["SELECT ('kept', 1) IN freshet.marks", /write IN \(SELECT/],
    ["SELECT ('kept', 1) IN (freshet.marks)", /write IN \(SELECT/],
    ["SELECT * FROM merge('freshet', 'marks')", /table function/],
    [`SELECT * FROM file('${file}')`, /table function/],
    [`SELECT * FROM '${file}'`, /not one of the views/],
    [`SELECT * FROM \`pages (alias ${climbing}\` AS p`, /name cannot/],
    ["SELECT 1 AS `a\n Literal`", /name cannot/],
    [`SELECT file('${file}')`, /function file/],
    [`SELECT 'hidden' IN file('${file}')`, /function file/],
    [`SELECT arrayMap(file, ['${file}'])`, /function file/],
    [`SELECT * APPLY file FROM (SELECT '${file}')`, /not allowed/],
    ["SELECT hostName()", /function hostName/],
    ["SELECT sleep(1)", /function sleep/],
  ];
  for (const [text, refusal] of cases) {
    expect.soft(await outcomeOf(database, text), text).toEqual(expect.stringMatching(refusal));
  }
  expect(await readdir(folder)).toEqual(["private.csv"]);
  expect(await database.rows(sql`SELECT name FROM freshet.marks`)).toEqual([{ name: "kept" }]);
});

test("each limit is named when it is passed, and leaves no mark on later work", async () => {
  const database = await testDatabase();
  const numbers = (count) => `(SELECT arrayJoin(range(${count})) AS n)`;
  expect(await outcomeOf(database, `SELECT * FROM ${numbers(100)}`, { rows: 100 })).toHaveLength(100);
  expect(await outcomeOf(database, `SELECT * FROM ${numbers(101)}`, { rows: 100 })).toContain("limit of 100 rows");
  const repeated = `SELECT repeat('a', 1000) FROM ${numbers(2000)}`;
  expect(await outcomeOf(database, repeated, { resultMiB: 1 })).toContain("1 MiB");
  const endless = `SELECT sum(cityHash64(a.n, b.n)) FROM ${numbers(1e6)} AS a, ${numbers(1e6)} AS b`;
  expect(await outcomeOf(database, endless, { seconds: 0.2 })).toContain("limit of 0.2 seconds");
  const greedy = `SELECT uniqExact(toString(n)) FROM ${numbers(5e6)}`;
  expect(await outcomeOf(database, greedy, { memoryMiB: 16 })).toContain("limit of 16 MiB");
  expect(await outcomeOf(database, `SELECT '${"a".repeat(65_536)}'`)).toContain("65536 characters");
  expect(await outcomeOf(database, `SELECT ${"(".repeat(5000)}1${")".repeat(5000)}`)).toMatch(/depth|deep/i);
  await database.run(sql`INSERT INTO freshet.marks SELECT toString(number), 1 FROM numbers(200)`);
  expect(await database.rows(sql`SELECT name FROM freshet.marks`)).toHaveLength(200);
});

test("a mistake is explained in a line", async () => {
  const database = await testDatabase();
  expect(await outcomeOf(database, "SELECT titel FROM pages")).toMatch(
    /^Unknown.*titel.*Maybe you meant.*title.{0,9}$/,
  );
  expect(await outcomeOf(database, "SELECT * FROM page")).toMatch(/^page is not one of the views: .*pages/);
  expect(await outcomeOf(database, "SELECT FROM WHERE (")).toMatch(/^.{0,40}Syntax error.{0,200}$/s);
  expect(await outcomeOf(database, "SELECT toInt32('Exception: a (PDF) b')")).toMatch(/^Cannot parse.*\(PDF\) b/);
  expect(await outcomeOf(database, " ")).toMatch(/empty/i);
  const grouped = "SELECT n, count() AS c FROM (SELECT arrayJoin([1, 1]) AS n) GROUP BY n";
  expect(await outcomeOf(database, `${grouped} WITH TOTALS`)).toContain("WITH ROLLUP");
  expect(await outcomeOf(database, `${grouped} WITH ROLLUP`)).toHaveLength(2);
});

test("a join on a link's target is not planned as every page against every link", async () => {
  const database = await testDatabase();
  await database.run(sql`INSERT INTO freshet.page_tokens (url) SELECT toString(number) FROM numbers(100)`);
  await database.run(
    sql`INSERT INTO freshet.page_links (url, indexed) SELECT toString(number), true FROM numbers(100)`,
  );
  await database.run(sql`INSERT INTO freshet.link_ranks (url, leadsTo) SELECT toString(number), '0' FROM numbers(100)`);
  const plan = String(
    await database.bytes(sql`EXPLAIN SELECT count() FROM pages JOIN links ON url = target_url`, "TSVRaw"),
  );
  expect(plan).toMatch(/Type: inner/);
  expect(plan).not.toMatch(/Type: cross/);
});

test("a page's host is the crawl list's, whatever kind of name it is", async () => {
  const database = await testDatabase();
  const urls = ["http://[::1]:81/a", "http://localhost:81/", "http://wiki/a//b", "https://a.test/?u=http://b.test/"];
  await database.run(sql`INSERT INTO freshet.page_tokens (url) SELECT arrayJoin(${urls})`);
  expect(await outcomeOf(database, "SELECT host FROM pages ORDER BY url")).toEqual(
    urls.map((url) => ({ host: hostOf(url) })),
  );
});
