// Times rank passes over a generated link graph: node dist/bench/rank.js [PAGES] [LINKS_PER_PAGE] [SITES]
import { execFileSync } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { createGraphRanker, type GraphRanker } from "../jobs/rank/rank-graph.js";
import { Database } from "../platform/clickhouse/database.js";
import { embeddedConnections } from "../platform/clickhouse/embedded.js";
import { migrate } from "../platform/clickhouse/migrate.js";
import { sql } from "../platform/clickhouse/sql.js";
import { LINK_IN_MENU, MIN_HASHES, PARITY_INTS } from "../schemas/records/graph.js";
import { pageAnchorsTable, standingsTable } from "../schemas/tables.js";

const [pages = 100_000, linksPerPage = 100, sites = 200] = process.argv.slice(2).map(Number);
const PAGES_PER_INSERT = 5000;

/** A fifth of the links are a site's menu and a tenth go to other sites. The rest favour a site's first pages. */
async function generate(database: Database): Promise<void> {
  await migrate(database);
  for (let first = 0; first < pages; first += PAGES_PER_INSERT) {
    await database.run(sql`
      INSERT INTO freshet.page_links (url, version, indexed, targets, anchors, flags, textHash, outlineHash, words, sketch)
      WITH
        page -> concat('https://site', page % ${sites}, '.example/section/topic-', page, '.html') AS address,
        link -> pow(cityHash64(number, link) % 1000000 / 1000000, 2) AS skewed,
        arrayMap(link -> toUInt64(multiIf(
          link % 5 = 0, link / 5 * ${sites} + number % ${sites},
          link % 10 = 1, skewed(link) * ${pages},
          floor(skewed(link) * ${pages / sites}) * ${sites} + number % ${sites}
        )), range(${linksPerPage})) AS linked
      SELECT
        address(number), 1, true,
        arrayMap(page -> address(page), linked),
        arrayMap(page -> concat('topic ', page, ' name ', cityHash64(number, page) % 4), linked),
        arrayMap(link -> if(link % 5 = 0, ${LINK_IN_MENU}, 0), range(${linksPerPage})),
        hex(cityHash64(number)), toInt32(cityHash64(number)), 500,
        arrayMap(at -> toInt32(cityHash64(number, at)), range(${PARITY_INTS + MIN_HASHES}))
      FROM numbers(${first}, ${Math.min(PAGES_PER_INSERT, pages - first)})`);
  }
}

async function timePass(
  name: string,
  database: Database,
  ranker: GraphRanker,
  trustedScopes: string[] = [],
): Promise<void> {
  const stalls = monitorEventLoopDelay({ resolution: 1 });
  const [cpuBefore, startedAt] = [process.cpuUsage(), performance.now()];
  let published = 0;
  stalls.enable();
  await ranker.rank({
    trustedScopes,
    signal: new AbortController().signal,
    async publish({ anchors, ranks }) {
      published += anchors.length + ranks.length;
      await database.insert(pageAnchorsTable, anchors);
      await database.insert(standingsTable, ranks);
    },
  });
  stalls.disable();
  const { user, system } = process.cpuUsage(cpuBefore);
  const figures = [
    `${((performance.now() - startedAt) / 1000).toFixed(2)} s`,
    `${((user + system) / 1e6).toFixed(2)} CPU-s`,
    `${published} records published and stored`,
    `stalls p99 ${(stalls.percentile(99) / 1e6).toFixed(0)} ms, longest ${(stalls.max / 1e6).toFixed(0)} ms`,
    `process peak ${(process.resourceUsage().maxRSS / 1024).toFixed(0)} MB`,
  ];
  console.log(`${name}: ${figures.join(", ")}`);
}

// A child process makes the rows, so that this one's peak memory is the passes' own.
const toFill = process.env.FRESHET_BENCH_FILL;
const folder = toFill ?? (await mkdtemp(join(tmpdir(), "freshet-bench-")));
if (!toFill) {
  const env = { ...process.env, FRESHET_BENCH_FILL: folder };
  execFileSync(process.execPath, process.argv.slice(1), { env, stdio: "inherit" });
}
const database = new Database(await embeddedConnections(folder));
try {
  if (toFill) {
    await generate(database);
  } else {
    const idle = (process.memoryUsage.rss() / 2 ** 20).toFixed(0);
    console.log(`${pages} pages, ${pages * linksPerPage} links, ${sites} sites; ${idle} MB before the first pass`);
    const ranker = createGraphRanker(database);
    await timePass("first pass", database, ranker);
    await database.run(sql`
      INSERT INTO freshet.page_links
      SELECT * REPLACE (2 AS version, arrayPopBack(targets) AS targets, arrayPopBack(anchors) AS anchors, arrayPopBack(flags) AS flags)
      FROM freshet.page_links WHERE startsWith(url, 'https://site1.example/') LIMIT 20`);
    await timePass("20 pages changed", database, ranker);
    await timePass("one site trusted", database, ranker, ["https://site0.example/"]);
  }
} finally {
  await database.close();
  if (!toFill) await rm(folder, { recursive: true });
}
