import { array, boolean, enumeration, record, string, time, type ValueOf } from "../avro.js";

/** Stories this old are no news, but still show how often a word is usually in it. */
export const HISTORY_MS = 7 * 86_400_000;

/** What a feed held when it was polled, or what its hub pushed. */
export const Listing = record("Listing", {
  /** The feed. */
  url: string,
  heardAt: time,
  sponsors: array(string),
  restricted: boolean,
  language: string,
  /** False for a push, which says nothing of the three fields that follow. */
  isPolled: boolean,
  home: string,
  /** Its WebSub hub, and its name there. */
  hub: string,
  topic: string,
  items: array(
    record("ListedItem", {
      url: string,
      title: string,
      summary: string,
      publishedAt: time,
      updatedAt: time,
      /** Changes when the item is edited. */
      edition: string,
    }),
  ),
});
export type Listing = ValueOf<typeof Listing>;
export type ListedItem = Listing["items"][number];

/** Addresses on one site that are worth a look now. It carries no text. */
export const Hint = record("Hint", {
  /** Anybody can ping. The owner has proved a key or signed a push. A link is a crawled page naming its feed. */
  by: enumeration("Hinter", ["anybody", "owner", "link"]),
  /** The page that the hint is about, or that has the link. */
  url: string,
  feeds: array(string),
  /** What gives the feeds their place in the crawl. */
  sponsors: array(string),
  pages: array(string),
});
export type Hint = ValueOf<typeof Hint>;

export const hintOf = (hint: Pick<Hint, "by" | "url"> & Partial<Hint>): Hint => ({
  feeds: [],
  sponsors: [],
  pages: [],
  ...hint,
});

export const Story = record("Story", {
  url: string,
  /** A feed lists a story. Then its page is read or, if it may not be indexed or is old, the story is withdrawn. */
  state: enumeration("StoryState", ["listed", "read", "withdrawn"]),
  /** Of the listings the latest holds, and so does the latest of the other two. */
  version: time,
  title: string,
  summary: string,
  /** The stems of the telling words of both, each once. */
  words: array(string),
  /** The feed or site, among the operator's sources, that brought it. */
  source: string,
  /** For a withdrawal, its own time. */
  publishedAt: time,
  /** False for a story that was old when it was heard of. */
  wasNews: boolean,
  restricted: boolean,
});
export type Story = ValueOf<typeof Story>;
