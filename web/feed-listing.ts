import type { Listing } from "../schemas/records/news.js";
import type { Feed, FeedItem } from "./feed.js";
import { checksumOf } from "./stored-body.js";

/** Clocks and zones are a little off everywhere; a date further ahead than this is not believed. */
const CLOCK_SLACK_MS = 15 * 60_000;
const ITEMS_A_RECORD = 500;

/** A publication date as far as it can be believed: never later than now, and 0 if it is far ahead. */
export const believed = (date: number, now: number): number => (date > now + CLOCK_SLACK_MS ? 0 : Math.min(date, now));

function listedItems(items: FeedItem[], now: number): Listing["items"] {
  // Some feeds stamp every item with the time of the request.
  const isStamped = items.length > 2 && items.every(({ updatedAt }) => updatedAt === items[0].updatedAt);
  return items.map(({ url, title, summary, ...dates }) => {
    const publishedAt = believed(dates.publishedAt, now);
    // A bare address with a date is a sitemap's entry, which tells only that a page changed.
    const updatedAt = title || summary ? believed(dates.updatedAt, now) : 0;
    const edition = checksumOf(title, summary, `${publishedAt !== 0} ${isStamped ? 0 : dates.updatedAt}`).slice(0, 12);
    return { url, title, summary, publishedAt, updatedAt, edition };
  });
}

/** A feed as records: one item for each address, the newest first. */
export function listingsOf(
  feed: Feed,
  heard: Pick<Listing, "url" | "heardAt" | "sponsors" | "restricted" | "isPolled">,
): Listing[] {
  const byUrl = new Map<string, FeedItem>();
  for (const item of feed.items) if (item.url !== heard.url && !byUrl.has(item.url)) byUrl.set(item.url, item);
  const items = listedItems([...byUrl.values()], heard.heardAt).sort(
    (a, b) => (b.publishedAt || b.updatedAt || heard.heardAt) - (a.publishedAt || a.updatedAt || heard.heardAt),
  );
  const { home, language } = feed;
  // A hub could not read a feed that needs a secret, and must not learn of it.
  const about = { ...heard, home, language, hub: heard.restricted ? "" : feed.hub, topic: feed.self || heard.url };
  return Array.from({ length: Math.ceil(items.length / ITEMS_A_RECORD) || 1 }, (_, at) => ({
    ...about,
    items: items.slice(at * ITEMS_A_RECORD, (at + 1) * ITEMS_A_RECORD),
  }));
}
