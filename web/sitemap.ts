import { UserError } from "../platform/errors.js";
import { type FeedItem, isFeedEntry, isSitemapEntry, readFeedEntry, readSitemapEntry } from "./feed-entry.js";
import { normalizeUrl } from "./url.js";
import { notA, readXml, textOfDocument } from "./xml.js";

export interface SitemapPage {
  url: string;
  /** In milliseconds, or 0. */
  lastModified: number;
  news?: { title: string; publishedAt: number };
}

/** Each address is in normal form and listed once. */
export interface Sitemap {
  pages: SitemapPage[];
  sitemaps: string[];
}

/** The protocol allows 50,000, which large sites often pass. */
const MAX_URLS = 500_000;

const pageOf = ({ url, updatedAt, publishedAt }: FeedItem): SitemapPage => ({
  url,
  lastModified: updatedAt || publishedAt,
});

/** Reads an XML sitemap or index, a list of URLs, RSS or Atom, gzipped or not. Throws the reason if it is none. */
export function parseSitemap(body: Buffer, url: string): Sitemap {
  const source = textOfDocument(body);
  const found = new Map<string, SitemapPage>();
  function add(page: SitemapPage): void {
    if (page.url && !found.has(page.url)) found.set(page.url, page);
    if (found.size > MAX_URLS) throw new UserError(`it lists more than ${MAX_URLS.toLocaleString("en")} URLs`);
  }

  if (!/^\s*<|<\?xml/.test(source.slice(0, 4096))) {
    for (const [line] of source.matchAll(/[^\r\n]+/g)) add({ url: normalizeUrl(line.trim()) ?? "", lastModified: 0 });
    if (found.size === 0) throw notA("a sitemap", source);
    return { pages: [...found.values()], sitemaps: [] };
  }

  const root = readXml(source, (element) => {
    if (isFeedEntry(element)) add(pageOf(readFeedEntry(element, url)));
    else if (isSitemapEntry(element)) {
      const entry = readSitemapEntry(element, url);
      const { title, publishedAt } = entry;
      add(title || publishedAt ? { ...pageOf(entry), news: { title, publishedAt } } : pageOf(entry));
    } else return false;
    return true;
  });
  if (root?.name === "sitemapindex") return { pages: [], sitemaps: [...found.keys()] };
  if (!root || !/^(?:urlset|rss|rdf|feed)$/.test(root.name)) throw notA("a sitemap", source, root);
  return { pages: [...found.values()], sitemaps: [] };
}
