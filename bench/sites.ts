// Crawls sites that you serve yourself, then times search on them, beside the peers if they are installed.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { meilisearch } from "./peers/meilisearch.js";
import { opensearch } from "./peers/opensearch.js";
import { documentsAt } from "./peers/pages.js";
import type { Contender } from "./peers/peer.js";
import { crawlWithScrapy } from "./peers/scrapy.js";
import { askJson, type Freshet, FULL_SPEED, freshetCommand, searchPath, startFreshet } from "./support/freshet.js";
import { httpRequest, timeRequests } from "./support/load.js";
import { megabytesIn, scratchFolder, secondsFor } from "./support/program.js";
import { type Cell, printTable, step } from "./support/report.js";
import { seeded } from "./support/seeded.js";

const USAGE = "usage: npm run bench -- --queries FILE [--peers FOLDER] [--data FOLDER] URL...";
const TIMED_SECONDS = 10;
const JUDGED_QUERIES = 1000;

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
  .map((line): { query: string; relevant?: string[] } => (line.startsWith("{") ? JSON.parse(line) : { query: line }))
  .map((query) => ({ ...query, place: random() }))
  .sort((a, b) => a.place - b.place);

const requestsFor = (request: Contender["request"]) =>
  queries.map(({ query }) => request(query)).map(({ path, body }) => httpRequest(path, body));
const ownRequest = (query: string) => ({ path: searchPath(query) });

async function meanReciprocalRank({ port, request, urlsIn }: Contender): Promise<number | undefined> {
  const judged = queries.filter(({ relevant }) => relevant).slice(0, JUDGED_QUERIES);
  const bare = (url: string) => url.replace(/index\.html$/, "");
  let sum = 0;
  for (const { query, relevant = [] } of judged) {
    const { path, body } = request(query);
    const found = urlsIn(await askJson<never>(`http://127.0.0.1:${port}${path}`, body ? "POST" : "GET", body));
    const place = found.findIndex((url) => relevant.map(bare).includes(bare(url)));
    if (place >= 0) sum += 1 / (place + 1);
  }
  return judged.length > 0 ? sum / judged.length : undefined;
}

async function timeSearch(name: string, contender: Contender) {
  const { port, program, warmUpSeconds } = contender;
  const requests = requestsFor(contender.request);
  step(`searching ${name}`);
  await timeRequests(port, requests, { connections: 4, lasting: warmUpSeconds });
  const { medianMs, p99Ms } = await timeRequests(port, requests, { lasting: TIMED_SECONDS });
  const { perSecond } = await timeRequests(port, requests, { connections: 16, lasting: TIMED_SECONDS });
  const mrr = await meanReciprocalRank(contender);
  return { name, perSecond, medianMs, p99Ms, mrr, indexMb: contender.indexMb, memoryMb: program.usage().peakMemoryMb };
}

/** The same light load, with or without a crawl beside it. */
const trickle = ({ port }: Freshet, lasting: number | Promise<unknown>) =>
  timeRequests(port, requestsFor(ownRequest), { pauseMs: 25, lasting });

const data = values.data ?? (await scratchFolder());
const own: Cell[][] = [];

step("searching during a crawl");
let freshet = await startFreshet(await scratchFolder(), [...FULL_SPEED, ...seeds]);
const duringCrawl = await trickle(freshet, freshet.idle());
await freshet.program.stop();

step("crawling with Freshet");
const began = performance.now();
freshet = await startFreshet(data, [...FULL_SPEED, ...seeds]);
const { urls } = await freshet.idle();
const pages = urls.indexed + (urls.duplicate ?? 0);
const crawl = { ...freshet.program.usage(), pagesPerSecond: (pages * 1000) / (performance.now() - began) };

const contender: Contender = {
  ...freshet,
  request: ownRequest,
  urlsIn: (answer: { hits: { url: string }[] }) => answer.hits.map(({ url }) => url),
  // Read late, since a merge that is under way has its files twice.
  get indexMb() {
    return megabytesIn(join(data, "serving-index"));
  },
  warmUpSeconds: 30,
};
const searches = [await timeSearch("Freshet", contender)];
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
const kept: string[] = [];
for (let more = true; more; ) {
  const rows = await freshet.sql(`SELECT url FROM pages ORDER BY url LIMIT 5000 OFFSET ${kept.length}`);
  more = kept.push(...rows.map(({ url }) => String(url))) > 0 && rows.length > 0;
}
await sleep(30_000);
const before = freshet.program.usage().cpuSeconds;
await sleep(20_000);
own.push(["CPU while idle, % of a core", ((freshet.program.usage().cpuSeconds - before) / 20) * 100]);
await freshet.program.stop();
own.push(["data folder, MB", megabytesIn(data)]);

step("crawling again");
const again = await freshetCommand(["crawl", "--refresh", "--data", data, ...FULL_SPEED]).finished();
own.push(["CPU of a second pass, as a share of the first's", again.cpuSeconds / crawl.cpuSeconds]);

const crawls = [{ name: "Freshet, to searchable and ranked", ...crawl }];
if (values.peers) {
  step("crawling with Scrapy");
  crawls.push({ name: "Scrapy, crawling only", ...(await crawlWithScrapy(values.peers, seeds)) });
  const documents = await documentsAt(kept);
  for (const [name, peer] of Object.entries({ OpenSearch: opensearch, Meilisearch: meilisearch })) {
    step(`loading ${name}`);
    const loaded = await peer(values.peers, documents);
    searches.push(await timeSearch(name, loaded));
    await loaded.program.stop();
  }
}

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
