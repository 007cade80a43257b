import { type ListedItem, type Listing, Story } from "./records/news.js";
import { avroTable, table } from "./tables.js";

export type FeedRow = Pick<Listing, "url" | "heardAt" | "sponsors" | "home" | "hub" | "topic">;

export type FeedItemRow = Pick<ListedItem, "url" | "edition" | "publishedAt" | "updatedAt"> & {
  feed: string;
  heardAt: number;
};

export interface Subscription {
  /** The feed. */
  url: string;
  hub: string;
  topic: string;
  /** The end of the callback's address, which nobody but the hub knows. */
  id: string;
  secret: string;
  /** Requests that the hub has yet to confirm. */
  unanswered: number;
  /** When to ask the hub again. */
  dueAt: number;
  version: number;
}

export const feedsTable = table<FeedRow>("feeds");
export const feedItemsTable = table<FeedItemRow>("feed_items");
export const storiesTable = avroTable("stories", Story);
export const subscriptionsTable = table<Subscription>("subscriptions");
