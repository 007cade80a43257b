import type { Story } from "../../schemas/records/news.js";
import { tidy } from "../../text/reading/tidy.js";
import { topicWordsOf } from "../../text/topic-words.js";
import type { CrawlRules } from "../../web/scope/crawl-rules.js";
import { originOf } from "../../web/url.js";

const MAX_SUMMARY_CHARACTERS = 300;
const MAX_TITLE_CHARACTERS = 200;

/** Of the dates that are known. */
export const earliest = (dates: number[]): number => (dates.some(Boolean) ? Math.min(...dates.filter(Boolean)) : 0);

/** The feeds and sitemaps that the operator added, among a URL's sponsors. Only they give an item a place outside every scope. */
export const lendersAmong = (sponsors: readonly string[], rules: CrawlRules): string[] =>
  sponsors.filter((sponsor) => (rules.source(sponsor)?.kind ?? "site") !== "site").sort();

export const sourceOf = (url: string, sponsors: readonly string[], rules: CrawlRules): string =>
  lendersAmong(sponsors, rules)[0] ?? rules.siteOf(url)?.url ?? `${originOf(url)}/`;

export function storyOf(story: Omit<Story, "words">): Story {
  const title = tidy(story.title, MAX_TITLE_CHARACTERS);
  const summary = tidy(story.summary, MAX_SUMMARY_CHARACTERS);
  return { ...story, title, summary, words: topicWordsOf(`${title}\n${summary}`) };
}
