// The serving index alone, in one thread, on generated pages: what indexing costs, and how long each kind of search takes.
// node dist/bench/engine.js [PAGES...]

import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { IndexWriter } from "../query-api/engine/index-writer.js";
import { Searcher } from "../query-api/engine/searcher.js";
import type { SearchRequest } from "../query-api/engine/types.js";
import type { Block } from "../schemas/page.js";
import { PageTokens } from "../schemas/records/tokens.js";
import { SearchSettings } from "../schemas/settings/search.js";
import { analysePage } from "../text/analysis/analyse-page.js";
import { megabytesIn, scratchFolder } from "./support/program.js";
import { printTable } from "./support/report.js";
import { seeded, wordOf, zipf } from "./support/seeded.js";
import { times } from "./support/times.js";

const BATCH = 1000;
const QUERIES = 200;
const PAGES_A_SITE = 50;
const STOP_WORDS = "the of and to a in is that for it with as on be by this are or from at".split(" ");

const random = seeded(1);
const below = (limit: number) => Math.floor(random() * limit);
const cpuMs = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;

const stopWord = () => STOP_WORDS[zipf(random, STOP_WORDS.length)];
const commonWord = () => wordOf(below(30));
const tellingWord = () => wordOf(zipf(random, 500_000, 20));
const words = (count: number) => times(count, () => (random() < 0.35 ? stopWord() : tellingWord())).join(" ");
const chinese = (count: number) => times(count, () => String.fromCharCode(0x4e00 + zipf(random, 3000))).join("");

/** One page in twenty is in Chinese. */
function pageOf(number: number) {
  const [language, write] = number % 20 === 0 ? ["zh", chinese] : ["en", words];
  const blocks = times(1 + below(5), (): Block => ({ text: write(40), role: "body", level: 0, fragment: "" }));
  const url = `https://site${Math.floor(number / PAGES_A_SITE)}.example/${number}`;
  return { url, language, title: write(5), description: "", blocks };
}

const PLAIN = {
  version: 1,
  removed: false,
  restricted: false,
  country: "",
  fileType: "html",
  publishedAt: 0,
  fetchMs: 0,
};

/** Returns the CPU time of a page's analysis, and of its writing with all merges. */
async function build(folder: string, count: number): Promise<number[]> {
  const writer = await IndexWriter.open(folder);
  let [analysing, writing] = [0, 0];
  for (let first = 0; first < count; first += BATCH) {
    const pages = times(Math.min(BATCH, count - first), (at) => pageOf(first + at));
    const anchors = pages
      .slice(0, BATCH / 3)
      .map(({ url, title }) => ({ url, version: 1, texts: [title], weights: [1] }));
    const started = cpuMs();
    const records = pages.map((page) => PageTokens.encode({ ...PLAIN, ...page, ...analysePage(page.url, page) }));
    const analysed = cpuMs();
    await writer.apply({ pages: records.map(PageTokens.decode), anchors, ranks: [] }, {});
    await (first + BATCH < count ? setTimeout(20) : writer.settle());
    analysing += analysed - started;
    writing += cpuMs() - analysed;
  }
  writer.close();
  return [analysing / count, writing / count];
}

const KINDS: Record<string, () => Partial<SearchRequest>> = {
  ordinary: () => ({ q: times(1 + below(3), tellingWord).join(" ") }),
  "ordinary, with facets": () => ({ ...KINDS.ordinary(), facets: true }),
  "common words": () => ({ q: times(2, commonWord).join(" ") }),
  "long question": () => ({ q: words(16) }),
  "phrase of stop words": () => ({ q: `"${times(2, stopWord).join(" ")}"` }),
  typo: () => ({ q: wordOf(3000 + below(5000)).replace(/(?<=^...)./, "q") }),
  Chinese: () => ({ q: chinese(4) }),
  "narrow filter": () => ({ q: commonWord(), site: `site${below(200)}.example` }),
  "deep page": () => ({ q: wordOf(below(300)), offset: 500 }),
};

/** Timed after a round of other inputs, so that the code is compiled but few of the words have been looked up. */
function timed<Input>(make: () => Input, run: (input: Input) => unknown): number[] {
  for (const input of times(QUERIES, make)) run(input);
  const startedCpu = cpuMs();
  const took = times(QUERIES, make).map((input) => {
    const started = performance.now();
    run(input);
    return performance.now() - started;
  });
  took.sort((a, b) => a - b);
  return [took[QUERIES / 2], took[Math.floor(0.99 * QUERIES)], (cpuMs() - startedCpu) / QUERIES];
}

for (const count of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [10_000, 100_000]) {
  const folder = join(await scratchFolder(), "index");
  const costs = await build(folder, count);
  const opening = cpuMs();
  const searcher = await Searcher.open(folder, SearchSettings.parse({}));
  printTable(
    ["pages", "analysis, CPU ms a page", "writing, CPU ms a page", "index, MB", "opening, CPU ms"],
    [[count, ...costs, megabytesIn(folder), cpuMs() - opening]],
  );
  const search = (request: Partial<SearchRequest>) =>
    searcher.search({ q: "", limit: 10, offset: 0, privileged: false, ...request });
  const prefix = () => tellingWord().slice(0, 1 + below(4));
  printTable(
    ["kind", "median, ms", "p99, ms", "mean, CPU ms"],
    [
      ...Object.entries(KINDS).map(([kind, make]) => [kind, ...timed(make, search)]),
      ["suggest", ...timed(prefix, (q) => searcher.suggest(q, { limit: 8, privileged: false }))],
    ],
  );
  searcher.close();
}
