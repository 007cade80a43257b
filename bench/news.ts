// Times the news path: from a ping to a searchable page, search under a flood of stories, and the polling of many feeds.
// Usage: node dist/bench/news.js [--small] [--only ping|flood|feeds] [SEED_URL...]
// With seed URLs, pings are also timed while those sites are crawled at full speed. FRESHET_KAFKA_BROKERS is passed on.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import type { SearchResult } from "../query-api/engine/types.js";
import { askJson, type Freshet, searchPath, startFreshet } from "./support/freshet.js";
import { httpRequest, percentile, timeRequestsApart } from "./support/load.js";
import { scratchFolder } from "./support/program.js";
import { INDEXNOW_KEY, startPublisher } from "./support/publisher.js";
import { type Cell, printTable, step } from "./support/report.js";
import { seeded, wordsOf } from "./support/seeded.js";
import { loopbackHost } from "./support/site.js";

const { values: options, positionals: seeds } = parseArgs({
  allowPositionals: true,
  options: { small: { type: "boolean" }, only: { type: "string" } },
});
const SIZE = options.small
  ? { pings: 8, storiesASecond: 200, seconds: 8, feeds: 500, pollSeconds: 5 }
  : { pings: 60, storiesASecond: 1000, seconds: 60, feeds: 5000, pollSeconds: 30 };
/** Longer than the default delay, so that one story's requests do not hold up the next one's. */
const BETWEEN_PINGS_MS = 300;
const random = seeded(1);

const publishers = (count: number, feedLength?: number) =>
  Promise.all(Array.from({ length: count }, (_, at) => startPublisher(loopbackHost(at), feedLength)));
const itemOf = (mark = "") => ({
  title: wordsOf(random, 7),
  summary: wordsOf(random, 25),
  text: `${wordsOf(random, 400)} ${mark}`,
});

async function withFreshet(settings: object, feeds: string[], work: (freshet: Freshet) => Promise<void>) {
  const folder = await scratchFolder();
  const config = join(folder, "settings.json");
  writeFileSync(config, JSON.stringify({ ...settings, cluster: { kafka: { prefix: `bench${Date.now()}.` } } }));
  const freshet = await startFreshet(join(folder, "data"), ["--config", config]);
  for (let at = 0; at < feeds.length; at += 1000) {
    await askJson(`${freshet.url}/v1/feeds`, "POST", { urls: feeds.slice(at, at + 1000) });
  }
  await work(freshet);
  await freshet.program.stop();
}

async function timePings(crawling: string[]): Promise<void> {
  const [blog, shop] = await publishers(2);
  const sites = [{ url: `${shop.origin}/` }, ...crawling.map((url) => ({ url, delay_ms: 0, per_host: 16 }))];
  await withFreshet({ sites }, [blog.feed], async ({ url, idle, status, program }) => {
    await (crawling.length > 0 ? sleep(3000) : idle());
    const ways = {
      "extendedPing: the feed, then the page": (mark: string) => blog.publish(itemOf(mark)) && blog.ping(url),
      "IndexNow: the page": (mark: string) =>
        askJson(`${url}/indexnow?${new URLSearchParams({ url: shop.publish(itemOf(mark)), key: INDEXNOW_KEY })}`),
    };
    const times = Object.values(ways).map((): number[] => []);
    for (let count = 0; count < SIZE.pings && (crawling.length === 0 || (await status()).urls_queued > 100); count++) {
      for (const [way, announce] of Object.values(ways).entries()) {
        const [mark, began] = [`mark${way}x${count}`, performance.now()];
        await announce(mark);
        await program.until(async () => (await askJson<SearchResult>(url + searchPath(`"${mark}"`))).total > 0, 5);
        times[way].push(performance.now() - began);
        await sleep(BETWEEN_PINGS_MS);
      }
    }
    printTable(
      [`ping to searchable page${crawling.length > 0 ? ", during a crawl" : ""}`, "pings", "median ms", "p95 ms"],
      Object.keys(ways).map((name, at) => [
        name,
        times[at].length,
        percentile(times[at], 0.5),
        percentile(times[at], 0.95),
      ]),
    );
  });
}

/** Each paper adds stories to its feed of 200 every second, and pings. The pages are fetched as fast as is polite. */
async function timeFlood(storiesAPing: number): Promise<void> {
  const papers = await publishers(SIZE.storiesASecond / storiesAPing, 200);
  await withFreshet(
    {},
    papers.map(({ feed }) => feed),
    async ({ url, port, idle, sql, program }) => {
      await idle();
      const [began, cpuBefore] = [performance.now(), program.usage().cpuSeconds];
      const flood = papers.map(async (paper, number) => {
        for (let second = 0; second < SIZE.seconds; second++) {
          await sleep(Math.max(0, began + (second + number / papers.length) * 1000 - performance.now()));
          for (let count = 0; count < storiesAPing; count++) paper.publish(itemOf(`flood${second}`));
          await paper.ping(url);
        }
      });
      const searches = Array.from({ length: 5000 }, (_, at) => httpRequest(searchPath(wordsOf(random, 1 + (at % 3)))));
      const { medianMs, p99Ms } = await timeRequestsApart(port, searches, { pauseMs: 5, lasting: SIZE.seconds });
      await Promise.all(flood);
      const [endedAt, { cpuSeconds, peakMemoryMb }] = [performance.now(), program.usage()];
      const total = SIZE.storiesASecond * SIZE.seconds;
      await program.until(async () => Number((await sql("SELECT count() AS n FROM news"))[0].n) >= total, 500);
      const lagSeconds = (performance.now() - endedAt) / 1000;
      printTable(
        [
          "feeds",
          "stories a second",
          "for seconds",
          "all stored after s",
          "search median ms",
          "p99 ms",
          "CPU s",
          "peak MB",
        ],
        [
          [
            papers.length,
            SIZE.storiesASecond,
            SIZE.seconds,
            lagSeconds,
            medianMs,
            p99Ms,
            cpuSeconds - cpuBefore,
            peakMemoryMb,
          ],
        ],
      );
    },
  );
}

async function timePolling(): Promise<void> {
  const hosts = await publishers(SIZE.feeds / 4);
  const feeds = hosts.flatMap(({ feed }) => [1, 2, 3, 4].map((number) => feed + number));
  const news = { min_poll_seconds: SIZE.pollSeconds, max_poll_seconds: SIZE.pollSeconds };
  await withFreshet({ news }, feeds, async ({ program }) => {
    const polls = () => hosts.flatMap((host) => [...host.polls.values()]);
    const haveHad = (count: number) => polls().filter(({ length }) => length >= count).length === feeds.length;
    await program.until(() => haveHad(1), 250);
    const cpuBefore = program.usage().cpuSeconds;
    await program.until(() => haveHad(4), 250);
    const late = polls().flatMap((at) =>
      at.slice(1).map((time, before) => (time - at[before]) / 1000 - SIZE.pollSeconds),
    );
    const cpuMs = ((program.usage().cpuSeconds - cpuBefore) * 1000) / late.length;
    const row: Cell[] = [
      feeds.length,
      SIZE.pollSeconds,
      ...[0.5, 0.99, 1].map((share) => percentile(late, share)),
      cpuMs,
    ];
    printTable(["feeds", "polled every s", "late by s, median", "p99", "most", "CPU ms a poll"], [row]);
  });
}

const parts = {
  ping: () => timePings([]).then(() => (seeds.length > 0 ? timePings(seeds) : undefined)),
  flood: () => timeFlood(100).then(() => timeFlood(20)),
  feeds: timePolling,
};
for (const [name, run] of Object.entries(parts)) {
  if (options.only && options.only !== name) continue;
  step(name);
  await run();
}
process.exit(0);
