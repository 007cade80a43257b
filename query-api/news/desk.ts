import type { NewsSettings } from "../../schemas/settings/news.js";
import type { News, Trend } from "../answers.js";
import type { Finder } from "../http/context.js";
import { hadFreshStories, type Newsrooms } from "./follower.js";
import { freshSearch } from "./fresh-search.js";
import { type Bulletin, Newsroom } from "./newsroom.js";

/** After a restart, searches wait this long for the stories, and no longer if ClickHouse is down. */
const PATIENCE_MS = 2000;
/** Working out what is trending in a large queue takes some milliseconds, so the answer is kept for a while. */
const TRENDING = { stories: 500, keptMs: 3000 };

/** The news as one query node serves it. */
export class NewsDesk implements Newsrooms {
  private readonly newsroom: Newsroom;
  private readonly trends = new Map<boolean, { trending: Trend[]; staleAt: number }>();
  private readonly filled: Promise<void>;
  private storiesHeard = 0;
  private stopWaiting = () => {};

  constructor(settings: NewsSettings, folder: string) {
    this.newsroom = new Newsroom(settings);
    this.filled = new Promise((resolve) => {
      this.stopWaiting = resolve;
      setTimeout(resolve, hadFreshStories(folder, settings) ? PATIENCE_MS : 0).unref();
    });
  }

  async hear(bulletin: Bulletin): Promise<void> {
    this.newsroom.hear(bulletin);
    this.storiesHeard += bulletin.stories?.length ?? 0;
  }

  async heardAll(): Promise<void> {
    this.stopWaiting();
  }

  /** The same engine, with QDF. */
  around(finder: Finder): Finder {
    return {
      ...finder,
      search: (request) => this.filled.then(() => freshSearch(request, finder.search, this.newsroom)),
    };
  }

  async news(limit: number, privileged: boolean): Promise<News> {
    await this.filled;
    return { stories: this.newsroom.latest(limit, privileged), trending: this.trending(privileged) };
  }

  private trending(privileged: boolean): Trend[] {
    const began = performance.now();
    const last = this.trends.get(privileged);
    if (last && began < last.staleAt) return last.trending;
    const trending = this.newsroom.trending(privileged);
    if (this.storiesHeard > TRENDING.stories)
      this.trends.set(privileged, { trending, staleAt: began + TRENDING.keptMs });
    return trending;
  }
}
