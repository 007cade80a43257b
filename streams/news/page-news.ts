import type { Output } from "../../platform/runner/processor.js";
import type { ReadPage } from "../../schemas/page.js";
import type { PageFetched, Visit } from "../../schemas/records/crawl.js";
import { hintOf } from "../../schemas/records/news.js";
import { freshMsOf, type NewsSettings } from "../../schemas/settings/news.js";
import { newsHinted, newsRealtime } from "../../schemas/topics.js";
import type { CrawlRules } from "../../web/scope/crawl-rules.js";
import { sourceOf, storyOf } from "./story.js";

const FEED_TYPE = /^\s*(?:text|application)\/(?:(?:rss|atom|rdf)\+xml|xml|(?:feed\+)?json)\b/i;
const COMMENTS = /\bcomments?\b/i;
const BLOCKS_IN_A_SUMMARY = 3;

function summaryOf({ description, blocks }: ReadPage): string {
  const opening = blocks.filter(({ role }) => role === "body").slice(0, BLOCKS_IN_A_SUMMARY);
  return opening.map(({ text }) => text).join(" ") || description;
}

/** Below the first page, a second feed is mostly that of the page's own comments. */
function feedsShownBy({ task, outcome, contentType }: PageFetched, rules: CrawlRules, read?: ReadPage): string[] {
  // A pinged address is fetched as a page until it shows itself to be a feed, as is a site's feed that once gave HTML.
  const wasSitesFeed = task.sponsors.some((url) => url !== task.url && rules.source(url)?.kind === "site");
  if ((task.lane === "news" || wasSitesFeed) && outcome === "unfit" && FEED_TYPE.test(contentType)) return [task.url];
  const feeds = read?.feeds.filter((url) => !COMMENTS.test(url)) ?? [];
  return task.depth === 0 ? feeds : feeds.slice(0, 1);
}

/** The news that comes of a visit to a page: the feeds that it names, and its story or the story's end. */
export function tellNews(
  page: PageFetched,
  visit: Visit,
  /** With the date that the page is indexed under. */
  read: ReadPage | undefined,
  { rules, news }: { rules: CrawlRules; news: NewsSettings },
  output: Output,
): void {
  const { task, fetchedAt, restricted } = page;
  const { url, previous } = task;
  const feeds = feedsShownBy(page, rules, read);
  if (feeds.length > 0) output.send(newsHinted, [hintOf({ by: "link", url, feeds })]);
  if (page.outcome === "unchanged" || visit.failures > 0) return;

  const isRecent = (date: number) => date > fetchedAt - freshMsOf(news);
  const isListed = isRecent(page.publishedAt || page.updatedAt);
  // A page that was read before has merely changed.
  const isPinged = task.lane === "news" && !previous?.changedAt;
  const common = { url, version: task.leasedAt, source: sourceOf(url, task.sponsors, rules), restricted };
  if (read && visit.status === "indexed" && isRecent(read.publishedAt) && (isListed || isPinged)) {
    const { publishedAt } = read;
    const text = { title: read.title, summary: summaryOf(read) };
    output.send(newsRealtime, [storyOf({ ...common, ...text, state: "read", publishedAt, wasNews: true })]);
  } else if (isListed || (visit.status !== "indexed" && isRecent(previous?.changedAt ?? 0))) {
    const ending = { title: "", summary: "", publishedAt: fetchedAt, wasNews: false };
    output.send(newsRealtime, [storyOf({ ...common, ...ending, state: "withdrawn" })]);
  }
}
