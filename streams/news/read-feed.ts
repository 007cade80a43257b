import type { Output } from "../../platform/runner/processor.js";
import type { PageFetched, Visit } from "../../schemas/records/crawl.js";
import type { ListedItem } from "../../schemas/records/news.js";
import type { NewsSettings } from "../../schemas/settings/news.js";
import { newsListed } from "../../schemas/topics.js";
import { hubLinksIn, parseFeed } from "../../web/feed.js";
import { listingsOf } from "../../web/feed-listing.js";
import { checksumOf, unpackBody } from "../../web/stored-body.js";
import type { Rhythm } from "../parse/revisit.js";
import { visitWith } from "../parse/visit-record.js";

const ITEMS_THAT_SET_THE_PACE = 10;
const POLLS_AN_ITEM = 20;

/** For a poll that found nothing new, or failed. */
export const quietRhythm = ({ min_poll_seconds, max_poll_seconds }: NewsSettings): Rhythm => ({
  first: max_poll_seconds,
  least: min_poll_seconds,
  most: max_poll_seconds,
});

/** In seconds, or 0 for a feed with no dates to tell it by. */
function gapBetween(items: ListedItem[], now: number): number {
  const dates = items.flatMap((item) => item.publishedAt || item.updatedAt || []).slice(0, ITEMS_THAT_SET_THE_PACE);
  return dates.length > 0 ? (now - Math.min(...dates)) / 1000 / dates.length : 0;
}

/** Passes on a feed's items. After a new one it is polled at its own pace, and then ever more slowly until the next. */
export function readFeed(page: PageFetched, news: NewsSettings, output: Output): Visit {
  const { task, fetchedAt, restricted } = page;
  const feed = {
    ...parseFeed(unpackBody(page.body), task.url, page.contentType),
    ...hubLinksIn(page.linkHeader, task.url),
  };
  const heard = { url: task.url, heardAt: fetchedAt, sponsors: task.sponsors, restricted, isPolled: true };
  const listings = listingsOf(feed, heard);
  output.send(newsListed, listings);

  const textHash = checksumOf(feed.items.map(({ url }) => url).join());
  const within = (seconds: number) => Math.min(news.max_poll_seconds, Math.max(news.min_poll_seconds, seconds));
  const least = within(feed.ttlSeconds);
  const pace = Math.max(least, within(gapBetween(listings[0].items, fetchedAt) / POLLS_AN_ITEM));
  const most = textHash === task.previous?.textHash ? news.max_poll_seconds : pace;
  const reason = `It is a feed that lists ${feed.items.length} ${feed.items.length === 1 ? "item" : "items"}.`;
  return visitWith(page, { status: "indexed", reason, textHash }, { first: pace, least, most });
}
