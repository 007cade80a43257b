import type { SearchMade } from "../../schemas/records/control.js";
import type { Story } from "../../schemas/records/news.js";
import { freshMsOf, type NewsSettings } from "../../schemas/settings/news.js";
import { hostOf } from "../../web/url.js";
import type { LatestStory, Trend } from "../answers.js";
import type { Explanation } from "../engine/types.js";
import { foldCopies } from "./copies.js";
import { newsBurst, strongest } from "./news-burst.js";
import { type Queued, StoryQueue } from "./queue.js";
import { SearchBursts } from "./search-bursts.js";
import { type Topic, topicOf } from "./topic.js";
import { trendsOn } from "./trending.js";

/** Enough to bring the best recent story to first place. */
const ASKED_FOR = 0.6;
const MOST_TRENDS = 20;
const MOST_COPIES_A_STORY = 20;

/** What a query node hands to its API thread. */
export interface Bulletin {
  stories?: Story[];
  searches?: SearchMade[];
  /** How often each query was searched for before this process began. */
  pastSearches?: { query: string; privileged: boolean; searches: number; since: number }[];
}

const rounded = (value: number) => Math.round(value * 1000) / 1000;

/** All that one query node knows of the news. It reads no store, and no clock but the one that it is given. */
export class Newsroom {
  readonly freshMs: number;
  private readonly queue: StoryQueue;
  /** What holders of a token search for moves nobody else's results. */
  private readonly searches = { open: new SearchBursts(), all: new SearchBursts() };

  constructor(
    settings: NewsSettings,
    readonly now: () => number = Date.now,
  ) {
    this.freshMs = freshMsOf(settings);
    this.queue = new StoryQueue(settings.queue_size);
  }

  hear({ stories = [], searches = [], pastSearches = [] }: Bulletin): void {
    const { open, all } = this.searches;
    const countersFor = (privileged: boolean) => (privileged ? [all] : [open, all]);
    this.queue.add(stories, this.now());
    for (const { query, client, privileged, at } of searches) {
      const { key } = topicOf(query);
      for (const bursts of countersFor(privileged)) bursts.add(key, client, at);
    }
    for (const { query, privileged, searches, since } of pastSearches) {
      const { key } = topicOf(query);
      for (const bursts of countersFor(privileged)) bursts.addPast(key, searches, since, this.now());
    }
  }

  /** True if only a query that asks for freshness can deserve it, whatever its topic. */
  isQuiet(privileged: boolean): boolean {
    const hasStories = this.queue.shelvesFor(privileged).some(({ stories }) => stories.length > 0);
    return !hasStories && !this.searches[privileged ? "all" : "open"].mayBurst(this.now());
  }

  hasFreshStories(privileged: boolean): boolean {
    const since = this.now() - this.freshMs;
    return this.queue.shelvesFor(privileged).some(({ stories }) => (stories.at(-1)?.publishedAt ?? 0) > since);
  }

  /** The story at this address, while it is fresh. */
  storyAt(url: string, privileged: boolean): Queued | undefined {
    const story = this.queue.find(url, privileged);
    return story && story.publishedAt > this.now() - this.freshMs ? story : undefined;
  }

  /** How much a topic deserves freshness. Each reason closes its share of what is left up to 1. */
  qdfOf({ words, key, asking }: Topic, privileged: boolean): Explanation {
    const now = this.now();
    const news = strongest(this.queue.shelvesFor(privileged).map((shelf) => newsBurst(shelf, words, now)));
    const searches = this.searches[privileged ? "all" : "open"].burstOf(key, now);
    const parts: Explanation[] = [];
    let value = 0;
    const add = (strength: number, label: string) => {
      const part = rounded((1 - value) * strength);
      if (part > 0) parts.push({ label, value: part });
      value = rounded(value + part);
    };
    if (news.strength > 0) {
      const sources = news.voices === 1 ? "1 source" : `${news.voices} sources`;
      add(news.strength, `${news.stories} recent stories from ${sources}, where ${news.usual.toFixed(1)} is usual`);
    }
    if (key && searches.strength > 0) add(searches.strength, "many more people than usual are searching for it");
    if (asking) add(ASKED_FOR, `it says "${asking}"`);
    return { label: "qdf", value, parts };
  }

  latest(limit: number, privileged: boolean): LatestStory[] {
    const since = this.now() - this.freshMs;
    const newestFirst = this.queue
      .shelvesFor(privileged)
      .flatMap(({ stories }) => stories.slice(-limit * MOST_COPIES_A_STORY).reverse())
      .filter(({ publishedAt }) => publishedAt > since)
      .sort((a, b) => b.publishedAt - a.publishedAt);
    return foldCopies(newestFirst, (story) => story, limit).map(({ item, copies }) => {
      const { url, title, summary, source, publishedAt } = item;
      // A feed's whole address may hold a key.
      return { url, title, summary, source: hostOf(source), published_at: new Date(publishedAt).toISOString(), copies };
    });
  }

  trending(privileged: boolean): Trend[] {
    const trends = this.queue
      .shelvesFor(privileged)
      .flatMap((shelf) => trendsOn(shelf, this.now()))
      .sort((a, b) => b.qdf - a.qdf || b.stories - a.stories || (a.word < b.word ? -1 : 1));
    return trends
      .filter(({ word }, at) => trends.findIndex((other) => other.word === word) === at)
      .slice(0, MOST_TRENDS);
  }
}
