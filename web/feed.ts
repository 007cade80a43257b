import { z } from "zod";
import { UserError } from "../platform/errors.js";
import {
  absolute,
  type FeedItem,
  isFeedEntry,
  isSitemapEntry,
  linkOf,
  proseOf,
  readFeedEntry,
  readSitemapEntry,
  tidyHtml,
  tidyText,
  timeOf,
} from "./feed-entry.js";
import { childOf, notA, readXml, textOf, textOfDocument, type XmlElement } from "./xml.js";

export type { FeedItem };

/** Addresses are absolute and in normal form. What is unknown is "" or 0. */
export interface Feed {
  title: string;
  home: string;
  /** Its WebSub hub. */
  hub: string;
  self: string;
  /** ISO 639-1 in lower case. */
  language: string;
  /** How long the feed asks to be left alone. */
  ttlSeconds: number;
  items: FeedItem[];
}

/** Entries past this many are left out. It is as many as a sitemap may hold. */
const MAX_ITEMS = 50_000;
const PERIOD_SECONDS = new Map([
  ["hourly", 3600],
  ["daily", 86_400],
  ["weekly", 7 * 86_400],
  ["monthly", 30 * 86_400],
  ["yearly", 365 * 86_400],
]);

const text = z.string().catch("");
const JsonFeed = z.object({
  title: text,
  home_page_url: text,
  feed_url: text,
  language: text,
  hubs: z.array(z.object({ type: text, url: text })).catch([]),
  items: z.array(z.unknown()),
});
const JsonItem = z.object({
  id: text,
  url: text,
  external_url: text,
  title: text,
  summary: text,
  content_text: text,
  content_html: text,
  date_published: text,
  date_modified: text,
});

const languageIn = (tag: string): string => /^[a-z]{2}\b/.exec(tag.toLowerCase().replace("_", "-"))?.[0] ?? "";

function readJsonFeed(source: string, url: string): Feed {
  let json: unknown;
  try {
    json = JSON.parse(source);
  } catch {
    throw new UserError("it is not a feed: its JSON is not valid");
  }
  const feed = JsonFeed.safeParse(json).data;
  if (!feed) throw new UserError("it is not a feed: its JSON has no list of items");
  const items = feed.items.slice(0, MAX_ITEMS).flatMap((item) => JsonItem.safeParse(item).data ?? []);
  return {
    title: tidyText(feed.title),
    home: absolute(feed.home_page_url, url),
    hub: absolute(feed.hubs.find(({ type }) => /websub|pubsubhubbub/i.test(type))?.url, url),
    self: absolute(feed.feed_url, url),
    language: languageIn(feed.language),
    ttlSeconds: 0,
    items: items.map((item) => ({
      url: absolute(item.url || item.external_url || (/^https?:/.test(item.id) ? item.id : ""), url),
      title: tidyText(item.title),
      summary: tidyText(item.summary || item.content_text) || tidyHtml(item.content_html),
      publishedAt: timeOf(item.date_published),
      updatedAt: timeOf(item.date_modified),
    })),
  };
}

function ttlSecondsOf(channel: XmlElement): number {
  const period = PERIOD_SECONDS.get(textOf(channel, "sy:updateperiod").toLowerCase()) ?? 0;
  const seconds = Number(textOf(channel, "ttl")) * 60 || period / (Number(textOf(channel, "sy:updatefrequency")) || 1);
  return seconds > 0 && Number.isFinite(seconds) ? Math.round(seconds) : 0;
}

function readXmlFeed(source: string, url: string): Feed {
  const items: FeedItem[] = [];
  const root = readXml(source, (element) => {
    const read = isFeedEntry(element) ? readFeedEntry : isSitemapEntry(element) ? readSitemapEntry : undefined;
    if (read && items.length < MAX_ITEMS) items.push(read(element, url));
    return read !== undefined;
  });
  if (!root || !/^(?:rss|rdf|feed|urlset)$/.test(root.name)) throw notA("a feed", source, root);
  const channel = childOf(root, "channel") ?? root;
  return {
    title: proseOf(childOf(channel, "title", "dc:title")),
    home: linkOf(channel, "alternate", url),
    hub: linkOf(channel, "hub", url),
    self: linkOf(channel, "self", url),
    language: languageIn(textOf(channel, "language", "dc:language") || (root.attributes["xml:lang"] ?? "")),
    ttlSeconds: ttlSecondsOf(channel),
    items,
  };
}

/** Like `parseFeed`, but keeps the entries that have no address. */
export function readFeed(body: Buffer, url: string, contentType: string): Feed {
  const source = textOfDocument(body, contentType);
  return /^\s*\{/.test(source) ? readJsonFeed(source, url) : readXmlFeed(source, url);
}

/** Reads RSS, Atom, RDF, JSON Feed or a news sitemap, and throws the reason if it is none of them. */
export function parseFeed(body: Buffer, url: string, contentType: string): Feed {
  const feed = readFeed(body, url, contentType);
  return { ...feed, items: feed.items.filter((item) => item.url) };
}

/** The hub and the topic that a Link header names. WebSub has them count for more than the feed's own. */
export function hubLinksIn(header: string, url: string): Partial<Pick<Feed, "hub" | "self">> {
  const links = [...header.matchAll(/<([^<>]*)>[^<]*?\brel\s*=\s*("[^"]*"|[^\s;,]+)/gi)];
  const named = (relation: string) =>
    absolute(links.find(([, , rel]) => rel.toLowerCase().split(/["\s]/).includes(relation))?.[1], url);
  const [hub, self] = [named("hub"), named("self")];
  return { ...(hub && { hub }), ...(self && { self }) };
}
