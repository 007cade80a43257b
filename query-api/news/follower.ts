import { statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Database } from "../../platform/clickhouse/database.js";
import { sql } from "../../platform/clickhouse/sql.js";
import { Output, type Processor, type Step } from "../../platform/runner/processor.js";
import type { Runner } from "../../platform/runner/runner.js";
import type { Stores } from "../../platform/stores.js";
import { HISTORY_MS, type Story } from "../../schemas/records/news.js";
import { freshMsOf, type NewsSettings } from "../../schemas/settings/news.js";
import { newsRealtime, searchesMade, type Topic } from "../../schemas/topics.js";
import type { Bulletin } from "./newsroom.js";

/** Each query node reads as groups of its own, named by these and the node's id. */
export const QUEUE_PREFIX = "queue-";
const SEARCHES_PREFIX = "trends-";

const ROWS_A_QUERY = 10_000;
/** Few enough that taking them in holds up no search. */
const STORIES_A_BULLETIN = 20;
const PAST_SEARCHES = { ms: 86_400_000, queries: 5000 };
const MARK_EVERY_MS = 60_000;

const markIn = (folder: string) => join(folder, "last-story");

/** Whether a node that starts has stories to wait for before it answers. */
export const hadFreshStories = (folder: string, settings: NewsSettings): boolean =>
  (statSync(markIn(folder), { throwIfNoEntry: false })?.mtimeMs ?? 0) > Date.now() - freshMsOf(settings);

export interface Newsrooms {
  hear(bulletin: Bulletin): Promise<void>;
  /** They have now heard all that was stored. */
  heardAll(): Promise<void>;
}

/** Fills a node's real-time queues from ClickHouse, and then keeps them level with the topics. */
export class NewsFollower {
  isFollowing = false;
  private markedAt = 0;

  constructor(private readonly node: { id: string; folder: string; newsrooms: Newsrooms; settings: NewsSettings }) {}

  async start(opening: Promise<{ stores: Stores; runner: Runner }>): Promise<void> {
    const { stores, runner } = await opening;
    const { log, database } = stores;
    const { id, newsrooms } = this.node;
    await runner.retry(() => log.hold(QUEUE_PREFIX + id, [newsRealtime.name]));
    const stored = await runner.retry(() => log.committed("stories", [newsRealtime.name]));
    await runner.retry(() => this.load(database));
    const stories = this.reader(QUEUE_PREFIX + id, newsRealtime, (records) => this.tell(records));
    await runner.start(stories, undefined, stored);
    await newsrooms.heardAll();

    const pastSearches = await runner.retry(() => pastSearchesIn(database));
    await newsrooms.hear({ pastSearches });
    const searches = this.reader(SEARCHES_PREFIX + id, searchesMade, async (records) => {
      for (const record of records) await newsrooms.hear(record);
    });
    await runner.start(searches, undefined, await runner.retry(() => log.ends([searchesMade.name])));
    this.isFollowing = true;
  }

  private reader<T>(name: string, topic: Topic<T>, hear: (records: T[]) => Promise<void>): Processor {
    const handle: Step["handle"] = (input) => hear(input.of(topic)).then(() => new Output());
    return { name, reads: [topic], writes: [], maxBytes: 64 << 10, create: () => ({ handle }) };
  }

  private async tell(stories: Story[]): Promise<void> {
    for (let at = 0; at < stories.length; at += STORIES_A_BULLETIN) {
      await this.node.newsrooms.hear({ stories: stories.slice(at, at + STORIES_A_BULLETIN) });
    }
    if (stories.length === 0 || Date.now() - this.markedAt < MARK_EVERY_MS) return;
    this.markedAt = Date.now();
    // Without the mark, a restart only answers a moment before it has its stories.
    await writeFile(markIn(this.node.folder), "").catch(() => {});
  }

  /** Oldest first, which is the cheapest order for a queue, and puts a withdrawal after the story that it ends. */
  private async load(database: Database): Promise<void> {
    const [{ cuts }] = await database.rows<{ cuts: number[] }>(sql`
      WITH arraySort(groupArray(publishedAt)) AS times
      SELECT arrayFilter((time, at) -> at % ${ROWS_A_QUERY} = 1, times, arrayEnumerate(times)) AS cuts
      FROM (
        SELECT publishedAt FROM freshet.stories FINAL
        WHERE state != 'withdrawn' AND publishedAt > ${Date.now() - HISTORY_MS}
        ORDER BY publishedAt DESC LIMIT ${this.node.settings.queue_size * 2})`);
    for (const [at, from] of cuts.entries()) {
      const stories = await database.rows<Story>(sql`
        SELECT * FROM freshet.stories FINAL
        WHERE publishedAt >= ${from} AND publishedAt < ${cuts[at + 1] ?? Number.MAX_SAFE_INTEGER}
        ORDER BY publishedAt, state = 'withdrawn', url`);
      await this.tell(stories);
    }
  }
}

function pastSearchesIn(database: Database): Promise<Required<Bulletin>["pastSearches"]> {
  return database.rows(sql`
    SELECT query, privileged, count() AS searches, min(at) AS since FROM freshet.searches
    WHERE at > ${Date.now() - PAST_SEARCHES.ms}
    GROUP BY query, privileged HAVING searches > 1 ORDER BY searches DESC LIMIT ${PAST_SEARCHES.queries}`);
}
