// Compares the readers of robots.txt, sitemaps and feeds with the expected values of public test suites.
// Usage: node dist/bench/conformance.js FOLDER, where FOLDER holds robots/, sitemaps/ and feeds/.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../platform/errors.js";
import { readFeed } from "../web/feed.js";
import { absolute, type FeedItem, tidyHtml, tidyText } from "../web/feed-entry.js";
import { parseRobots } from "../web/robots.js";
import { parseSitemap } from "../web/sitemap.js";
import { normalizeUrl, originOf } from "../web/url.js";

interface RobotsCase {
  name: string;
  robots?: string;
  robots_base64?: string;
  agent: string;
  url: string;
  allowed: boolean;
  kind: string;
}

interface SitemapCase {
  name: string;
  file: string;
  url: string | null;
  url_count: number | null;
}

type Entry = Partial<Record<"link" | "title" | "summary" | "published" | "updated", string>>;

interface FeedCase {
  name: string;
  file?: string;
  body?: string;
  body_base64?: string;
  content_type?: string;
  feed_title?: string;
  entry_count?: number;
  entries?: Entry[];
}

const SERVED_AT = "https://conformance.test/document";
const folder = process.argv[2] ?? "";
if (!folder) {
  console.error("Give the folder that holds robots/, sitemaps/ and feeds/.");
  process.exit(2);
}

const read = (...path: string[]): Buffer => readFileSync(join(folder, ...path));
const bytesOf = (text = "", base64?: string): Buffer => (base64 ? Buffer.from(base64, "base64") : Buffer.from(text));
const casesIn = <Case>(file: string): Case[] =>
  read(file)
    .toString()
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const differ = (what: string, found: unknown, expected: unknown): string[] =>
  found === expected ? [] : [`${what} is ${JSON.stringify(found)}, not ${JSON.stringify(expected)}`];

function report<Case extends { name: string }>(title: string, cases: Case[], check: (one: Case) => string[]): void {
  const disagreements = cases.flatMap((one) => {
    try {
      return check(one)
        .slice(0, 1)
        .map((difference) => `  ${one.name}: ${difference}`);
    } catch (error) {
      return `  ${one.name}: refused: ${messageOf(error)}`;
    }
  });
  console.log(
    [`${title}: ${cases.length - disagreements.length} of ${cases.length} agree`, ...disagreements].join("\n"),
  );
}

function checkRobots({ robots, robots_base64, agent, url, allowed }: RobotsCase): string[] {
  const target = normalizeUrl(url, SERVED_AT) ?? url;
  const rules = parseRobots(bytesOf(robots, robots_base64), originOf(target), agent.toLowerCase());
  return differ("allowed", rules.allows(target), allowed);
}

function checkSitemap({ file, url, url_count }: SitemapCase): string[] {
  const { pages, sitemaps } = parseSitemap(read("sitemaps", file), url ?? SERVED_AT);
  const count = pages.length + sitemaps.length;
  return url_count === null ? differ("having URLs", count > 0, true) : differ("the count", count, url_count);
}

/** Expected text may keep its markup, or be plain text that only looks like markup. */
const differInText = (what: string, found: string, expected?: string): string[] =>
  expected === undefined || found === tidyText(expected) ? [] : differ(what, found, tidyHtml(expected));

const differInTime = (what: string, found: number, expected?: string): string[] =>
  expected ? differ(what, new Date(found).toISOString().replace(/\.\d+/, ""), expected) : [];

function checkEntry(item: FeedItem | undefined, { link, title, summary, published, updated }: Entry): string[] {
  if (!item) return ["an entry is missing"];
  return [
    ...(link ? differ("the link", item.url, absolute(link, SERVED_AT)) : []),
    ...differInText("the title", item.title, title),
    ...differInText("the summary", item.summary, summary),
    // The suites let either date stand in for the other.
    ...differInTime("published", item.publishedAt || item.updatedAt, published),
    ...differInTime("updated", item.updatedAt || item.publishedAt, updated),
  ];
}

function checkFeed(expected: FeedCase): string[] {
  const body = expected.file ? read("feeds", expected.file) : bytesOf(expected.body, expected.body_base64);
  const { title, items } = readFeed(body, SERVED_AT, expected.content_type ?? "");
  return [
    ...differInText("the feed's title", title, expected.feed_title),
    ...differ("the count", items.length, expected.entry_count ?? items.length),
    ...(expected.entries ?? []).flatMap((entry, index) => checkEntry(items[index], entry)),
  ];
}

const robotsCases = casesIn<RobotsCase>("robots/cases.jsonl");
for (const kind of new Set(robotsCases.map(({ kind }) => kind))) {
  report(
    `robots.txt, ${kind}`,
    robotsCases.filter((one) => one.kind === kind),
    checkRobots,
  );
}
report("sitemaps", casesIn<SitemapCase>("sitemaps/expected.jsonl"), checkSitemap);
report("feed files", casesIn<FeedCase>("feeds/expected.jsonl"), checkFeed);
report("small feeds", casesIn<FeedCase>("feeds/cases.jsonl"), checkFeed);
