// Crawls sites that you serve yourself, then times search on them, beside the peers if they are installed.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { compareSearches, type Query, requestsFor } from "./peers/compare.js";
import { meilisearch } from "./peers/meilisearch.js";
import { opensearch } from "./peers/opensearch.js";
import { documentsAt } from "./peers/pages.js";
import type { Contender } from "./peers/peer.js";
import { crawlWithScrapy } from "./peers/scrapy.js";
import { type Freshet, FULL_SPEED, freshetCommand, searchPath, startFreshet } from "./support/freshet.js";
import { timeRequests } from "./support/load.js";
import { megabytesIn, scratchFolder, secondsFor } from "./support/program.js";
import { type Cell, printTable, step } from "./support/report.js";
import { seeded } from "./support/seeded.js";

const USAGE = "usage: npm run bench -- --queries FILE [--peers FOLDER] [--data FOLDER] URL...";

const text = { type: "string" } as const;
const { values, positionals: seeds } = parseArgs({
  options: { queries: text, peers: text, data: text },
  allowPositionals: true,
});
if (!values.queries || seeds.length === 0) throw new Error(USAGE);

/** A line is a query, or JSON with `query` and the `relevant` URLs. */
const random = seeded(1);
const queries = readFileSync(values.queries, "utf8")
  .split(/\r?\n/)
  .filter((line) => line.trim())
  .map((line): Query => (line.startsWith("{") ? JSON.parse(line) : { query: line }))
  .map((query) => ({ ...query, place: random() }))
  .sort((a, b) => a.place - b.place);

const ownRequest = (query: string) => ({ path: searchPath(query) });

/** The same light load, with or without a crawl beside it. */
const trickle = ({ port }: Freshet, lasting: number | Promise<unknown>) =>
  timeRequests(port, requestsFor(queries, ownRequest), { pauseMs: 25, lasting });

async function keptUrls({ sql }: Freshet): Promise<string[]> {
  const kept: string[] = [];
  for (let more = true; more; ) {
    const rows = await sql(`SELECT url FROM pages ORDER BY url LIMIT 5000 OFFSET ${kept.length}`);
    more = kept.push(...rows.map(({ url }) => String(url))) > 0 && rows.length > 0;
  }
  return kept;
}

const data = values.data ?? (await scratchFolder());
const own: Cell[][] = [];

step("searching during a crawl");
let freshet = await startFreshet(await scratchFolder(), [...FULL_SPEED, ...seeds]);
const duringCrawl = await trickle(freshet, freshet.idle());
await freshet.program.stop();

if (values.peers) step("crawling with Scrapy");
const scrapy = values.peers ? [{ name: "Scrapy, crawling only", ...(await crawlWithScrapy(values.peers, seeds)) }] : [];

step("crawling with Freshet");
const began = performance.now();
freshet = await startFreshet(data, [...FULL_SPEED, ...seeds]);
const { urls } = await freshet.idle();
const pages = urls.indexed + (urls.duplicate ?? 0);
const crawl = { ...freshet.program.usage(), pagesPerSecond: (pages * 1000) / (performance.now() - began) };

const contenders: Record<string, Contender> = {
  Freshet: {
    ...freshet,
    request: ownRequest,
    urlsIn: (answer: { hits: { url: string }[] }) => answer.hits.map(({ url }) => url),
    // Read late, since a merge that is under way has its files twice.
    get indexMb() {
      return megabytesIn(join(data, "serving-index"));
    },
    warmUpSeconds: 120,
  },
};
if (values.peers) {
  const documents = await documentsAt(await keptUrls(freshet));
  for (const [name, peer] of Object.entries({ OpenSearch: opensearch, Meilisearch: meilisearch })) {
    step(`loading ${name}`);
    contenders[name] = await peer(values.peers, documents);
  }
}
const searches = await compareSearches(contenders, queries);
for (const { program } of Object.values(contenders).slice(1)) await program.stop();
const quiet = await trickle(freshet, 20);
own.push(
  ["p99 of 40 searches a second during the crawl, ms", duringCrawl.p99Ms],
  ["the same when quiet, ms", quiet.p99Ms],
);

await freshet.program.stop();
own.push([
  "restart to first answer, s",
  await secondsFor(async () => {
    freshet = await startFreshet(data);
  }),
]);
await freshet.idle();
await sleep(30_000);
const before = freshet.program.usage().cpuSeconds;
await sleep(20_000);
own.push(["CPU while idle, % of a core", ((freshet.program.usage().cpuSeconds - before) / 20) * 100]);
await freshet.program.stop();
own.push(["data folder, MB", megabytesIn(data)]);

step("crawling again");
const again = await freshetCommand(["crawl", "--refresh", "--data", data, ...FULL_SPEED]).finished();
own.push(["CPU of a second pass, as a share of the first's", again.cpuSeconds / crawl.cpuSeconds]);

const crawls = [{ name: "Freshet, to searchable and ranked", ...crawl }, ...scrapy];
printTable(
  [`${pages.toLocaleString("en")} pages`, "pages/s", "Freshet's lead", "CPU, s", "peak memory, MB"],
  crawls.map((row) => [
    row.name,
    row.pagesPerSecond,
    crawl.pagesPerSecond / row.pagesPerSecond,
    row.cpuSeconds,
    row.peakMemoryMb,
  ]),
);
printTable(
  [
    "top 10 with snippets",
    "queries/s",
    "Freshet's lead",
    "median, ms",
    "p99, ms",
    "MRR@10",
    "index, MB",
    "peak memory, MB",
  ],
  searches.map(({ name, perSecond, medianMs, p99Ms, mrr, indexMb, memoryMb }) => [
    ...[name, perSecond, searches[0].perSecond / perSecond],
    ...[medianMs, p99Ms, mrr, indexMb, memoryMb],
  ]),
);
printTable(["Freshet alone", ""], own);
