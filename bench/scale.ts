// Grows one data folder with generated pages, and times it at each size: node dist/bench/scale.js [--data FOLDER] SIZE...
import { createWriteStream } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { parseArgs } from "node:util";
import { askJson, type Freshet, freshetCommand, searchPath, startFreshet } from "./support/freshet.js";
import { generatedPage } from "./support/generated-page.js";
import { httpRequest, timeRequests } from "./support/load.js";
import { megabytesIn, scratchFolder, secondsFor } from "./support/program.js";
import { type Cell, printTable, step } from "./support/report.js";
import { seeded, wordsOf, zipf } from "./support/seeded.js";
import { serve } from "./support/site.js";

const PAGES_A_SITE = 500;
const LINKS = { inSite: 7, toOthers: 3, unfetched: 9 };
const AN_HOUR_APART = ["--delay", "3600000"];

const { values, positionals } = parseArgs({ options: { data: { type: "string" } }, allowPositionals: true });
const sizes = positionals.length > 0 ? positionals.map(Number) : [10_000, 100_000, 900_000, 1_000_000];
const scratch = await scratchFolder();
const data = values.data ?? join(scratch, "data");

// Every page also links to new URLs on a site that is crawled too slowly to matter, which fills the crawl list.
const slowSite = await serve("127.0.0.1", (_request, response) => response.writeHead(404).end());
const urlOf = (page: number) => `https://site${Math.floor(page / PAGES_A_SITE)}.example/articles/${page}.html`;

function* records(from: number, to: number): Generator<string> {
  for (let page = from; page < to; page++) {
    const random = seeded(page);
    const inSite = () => page - (page % PAGES_A_SITE) + zipf(random, PAGES_A_SITE);
    const anywhere = () => (zipf(random, to, 50) * 7919) % to;
    const targets = [
      ...Array.from({ length: LINKS.inSite }, inSite),
      ...Array.from({ length: LINKS.toOthers }, anywhere),
    ];
    const html = generatedPage(
      page,
      targets.map((target) => ({ url: urlOf(target), to: target })),
    );
    const links = Array.from({ length: LINKS.unfetched }, (_, at) => `${slowSite}/later/${page}/${at}`);
    yield `${JSON.stringify({ url: urlOf(page), html, links })}\n`;
  }
}

const random = seeded(1);
const queries = Array.from({ length: 20_000 }, () => httpRequest(searchPath(wordsOf(random, 1 + zipf(random, 4)))));

async function measure(from: number, to: number): Promise<Record<string, Cell>> {
  const file = join(scratch, "pages.jsonl");
  step(`generating pages ${from} to ${to}`);
  await pipeline(records(from, to), createWriteStream(file));
  step("importing");
  const importing = freshetCommand(["import", "--data", data, file]);
  const importSeconds = await secondsFor(() => importing.finished());
  await rm(file);

  step("searching");
  let freshet!: Freshet;
  const restartSeconds = await secondsFor(async () => {
    freshet = await startFreshet(data, AN_HOUR_APART);
  });
  await timeRequests(freshet.port, queries.toReversed(), { lasting: 10 });
  const search = await timeRequests(freshet.port, queries, { lasting: 20 });
  const whySeconds = await secondsFor(() => askJson(`${freshet.url}/v1/urls?url=${urlOf(to >> 1)}`));
  const statusSeconds = await secondsFor(freshet.status);
  const { pages_indexed, urls } = await freshet.status();
  const serving = freshet.program.usage();
  await freshet.program.stop();
  return {
    "pages in the index": pages_indexed,
    "URLs in the crawl list": Object.values(urls).reduce((sum, count) => sum + count, 0),
    "import of the pages added, to ranked, pages/s": (to - from) / importSeconds,
    "peak memory while importing, MB": importing.usage().peakMemoryMb,
    "peak memory while serving, MB": serving.peakMemoryMb,
    "restart to first answer, s": restartSeconds,
    "search median, ms": search.medianMs,
    "search p99, ms": search.p99Ms,
    "why, s": whySeconds,
    "status, s": statusSeconds,
    "serving index, MB": megabytesIn(join(data, "serving-index")),
    "data folder, MB": megabytesIn(data),
  };
}

await freshetCommand(["sources", "--data", data, "--add", "site", slowSite]).finished();
const columns: Record<string, Cell>[] = [];
for (const [at, size] of sizes.entries()) {
  columns.push(await measure(sizes[at - 1] ?? 0, size));
  printTable(
    ["pages", ...sizes.slice(0, at + 1).map((each) => each.toLocaleString("en"))],
    Object.keys(columns[0]).map((name) => [name, ...columns.map((column) => column[name])]),
  );
}
