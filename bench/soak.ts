// Crawls, recrawls, takes news and answers searches, to show that nothing grows: node dist/bench/soak.js [MINUTES]
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { askJson, FULL_SPEED, searchPath, startFreshet } from "./support/freshet.js";
import { generatedPage } from "./support/generated-page.js";
import { httpRequest, timeRequests } from "./support/load.js";
import { megabytesIn, scratchFolder } from "./support/program.js";
import { type Cell, printTable } from "./support/report.js";
import { seeded, wordsOf, zipf } from "./support/seeded.js";
import { serve } from "./support/site.js";

const [minutes = 30] = process.argv.slice(2).map(Number);
const PAGES = 3000;
const REVISIT_HOURS = 2 / 60;
const STORY_EVERY_MS = 2000;
const ROWS = 10;

const began = Date.now();
let fetches = 0;

function feed(): string {
  const latest = Math.floor((Date.now() - began) / STORY_EVERY_MS);
  const items = Array.from({ length: Math.min(30, latest) }, (_, age) => ({
    id: String(latest - age),
    url: `${origin}/${PAGES + latest - age}`,
    title: wordsOf(seeded(latest - age), 6),
    date_published: new Date(began + (latest - age) * STORY_EVERY_MS).toISOString(),
  }));
  return JSON.stringify({ version: "https://jsonfeed.org/version/1.1", title: "Stories", items });
}

/** Every other page has new words and links at each visit. */
const origin = await serve("127.0.0.1", ({ url = "" }, response) => {
  if (url === "/feed.json") return void response.setHeader("content-type", "application/feed+json").end(feed());
  const page = Number(url.slice(1));
  if (Number.isNaN(page)) return void response.writeHead(404).end();
  const edition = ++fetches * (page % 2);
  const random = seeded(page + edition);
  const targets = [page * 2 + 1, page * 2 + 2, ...Array.from({ length: 8 }, () => zipf(random, PAGES))];
  const links = targets.filter((to) => to < PAGES).map((to) => ({ url: `/${to}`, to }));
  response.setHeader("content-type", "text/html").end(generatedPage(page, links, edition));
});

const scratch = await scratchFolder();
const [data, config] = [join(scratch, "data"), join(scratch, "settings.json")];
const crawl = {
  first_revisit_hours: REVISIT_HOURS,
  min_revisit_hours: REVISIT_HOURS,
  max_revisit_hours: REVISIT_HOURS,
};
await writeFile(config, JSON.stringify({ crawl, news: { min_poll_seconds: 5 } }));
const freshet = await startFreshet(data, [...FULL_SPEED, "--config", config, origin]);
await askJson(`${freshet.url}/v1/sources`, "POST", { url: `${origin}/feed.json`, kind: "feed" });

const random = seeded(1);
const searches = Array.from({ length: 50_000 }, () => httpRequest(searchPath(wordsOf(random, 1 + zipf(random, 4)))));
const rows: Cell[][] = [];
for (let row = 1; row <= ROWS; row++) {
  const lasting = sleep((minutes * 60_000) / ROWS);
  const { p99Ms } = await timeRequests(freshet.port, searches.slice(row * 4000), { pauseMs: 50, lasting });
  const { memoryMb, openFiles } = freshet.program.usage();
  const { pages_indexed } = await freshet.status();
  rows.push([(row * minutes) / ROWS, fetches, pages_indexed, memoryMb, openFiles, megabytesIn(data), p99Ms]);
  console.error(rows.at(-1)?.join(" "));
}
await freshet.program.stop();
printTable(["minutes", "fetches", "pages", "memory, MB", "open files", "disk, MB", "search p99, ms"], rows);
