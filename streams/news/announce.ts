import { LRUCache } from "lru-cache";
import { sql } from "../../platform/clickhouse/sql.js";
import { Output, type Processor } from "../../platform/runner/processor.js";
import { type FeedItemRow, feedItemsTable, feedsTable } from "../../schemas/news-tables.js";
import { signal } from "../../schemas/records/control.js";
import type { Listing } from "../../schemas/records/news.js";
import { freshMsOf } from "../../schemas/settings/news.js";
import { knownUrlsTable } from "../../schemas/tables.js";
import {
  crawlChanged,
  hubsChanged,
  newsListed,
  newsRealtime,
  pagesTokens,
  pagesTokensUrgent,
  urlsScheduled,
} from "../../schemas/topics.js";
import type { Context } from "../../web/scope/context.js";
import { Announcement } from "./announcement.js";
import { FastLane } from "./fast-lane.js";

/** More at once are a bulk of their own, and not worth indexing twice. */
const MOST_URGENT = 10;

const factsOf = ({ sponsors, home, hub, topic }: Listing) => ({ sponsors, home, hub, topic });

/** Makes a feed's new and edited items searchable, and sends for their pages. */
export const announce: Processor<Context> = {
  name: "announce",
  reads: [newsListed],
  writes: [newsRealtime, pagesTokens, pagesTokensUrgent, urlsScheduled, crawlChanged, hubsChanged],
  tables: [knownUrlsTable, feedItemsTable, feedsTable],
  maxBytes: 512 << 10,
  create(context, { write }) {
    const { database, ruleBook, settings } = context;
    const lane = new FastLane(context, write);
    const stored = new LRUCache<string, string>({ max: 20_000 });
    // Most of a feed's items were in it the last time too.
    const editions = new LRUCache<string, string>({ max: 100_000 });
    const withoutRepeats = (feed: Listing): Listing => ({
      ...feed,
      items: feed.items.filter(({ url, edition }) => editions.get(`${feed.url} ${url}`) !== edition),
    });

    function noteFeeds(listings: Listing[], output: Output): Output {
      const changed = listings.filter(
        (feed) => feed.isPolled && stored.get(feed.url) !== JSON.stringify(factsOf(feed)),
      );
      return output
        .insert(
          feedsTable,
          changed.map((feed) => ({ url: feed.url, heardAt: feed.heardAt, ...factsOf(feed) })),
        )
        .send(hubsChanged, changed.some(({ hub }) => hub) ? signal() : [])
        .afterwards(() => changed.map((feed) => stored.set(feed.url, JSON.stringify(factsOf(feed)))));
    }

    return {
      async handle(input) {
        const listings = input.of(newsListed).map(withoutRepeats);
        const urls = listings.flatMap(({ items }) => items.map(({ url }) => url));
        const [rules, known] = await Promise.all([
          ruleBook.current(),
          database.rows<FeedItemRow>(sql`SELECT * FROM freshet.feed_items FINAL WHERE url IN ${["", ...urls]}`),
        ]);
        const announcement = new Announcement(known, rules, freshMsOf(settings.news));
        for (const listing of listings) announcement.add(listing);
        const { stories, standIns, found, items } = announcement;
        const output = new Output().send(newsRealtime, stories).send(pagesTokens, standIns);
        if (standIns.length <= MOST_URGENT) output.send(pagesTokensUrgent, standIns);
        await write(await lane.admit(found, rules, output));
        // Only now, or a crash in between would leave items that are known and were never announced.
        return noteFeeds(listings, new Output().insert(feedItemsTable, items)).afterwards(() => {
          for (const { feed, url, edition } of [...known, ...items]) editions.set(`${feed} ${url}`, edition);
        });
      },
    };
  },
};
