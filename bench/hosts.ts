// Crawls many small hosts with the default settings, and checks the servers' own logs: node dist/bench/hosts.js [HOSTS] [PAGES_EACH]
import { CrawlSettings } from "../schemas/settings/crawl.js";
import { freshetCommand } from "./support/freshet.js";
import { generatedPage } from "./support/generated-page.js";
import { scratchFolder, secondsFor } from "./support/program.js";
import { printTable } from "./support/report.js";
import { loopbackHost, serve } from "./support/site.js";

const [hosts = 200, pagesEach = 200] = process.argv.slice(2).map(Number);
const CHILDREN = 10;
const { delay_ms } = CrawlSettings.parse({});
let leastGapMs = Number.POSITIVE_INFINITY;
let pages = 0;

function startHost(host: number): Promise<string> {
  let lastAt = Number.NEGATIVE_INFINITY;
  return serve(loopbackHost(host), ({ url = "" }, response) => {
    const now = performance.now();
    leastGapMs = Math.min(leastGapMs, now - lastAt);
    lastAt = now;
    const page = Number(url.slice(1));
    if (Number.isNaN(page)) return void response.writeHead(404).end();
    const children = Array.from({ length: CHILDREN }, (_, at) => page * CHILDREN + at + 1);
    const links = children.filter((child) => child < pagesEach).map((to) => ({ url: `/${to}`, to }));
    pages++;
    response.setHeader("content-type", "text/html").end(generatedPage(host * pagesEach + page, links));
  });
}

const origins = await Promise.all(Array.from({ length: hosts }, (_, host) => startHost(host)));
const crawl = freshetCommand(["crawl", "--data", await scratchFolder(), ...origins]);
const seconds = await secondsFor(() => crawl.finished());
const allowed = (hosts * 1000) / delay_ms;
printTable(
  ["hosts", "pages", "pages/s, start to idle", "politeness allows", "share", "least gap at a host, ms"],
  [[hosts, pages, pages / seconds, allowed, pages / seconds / allowed, leastGapMs]],
);
