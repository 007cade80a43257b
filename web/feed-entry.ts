import { parseDate } from "../text/dates.js";
import { plainTextOf } from "../text/reading/html/read-html.js";
import { tidy } from "../text/reading/tidy.js";
import { normalizeUrl } from "./url.js";
import { baseOf, childOf, textOf, type XmlElement } from "./xml.js";

/** Text is plain, times are in milliseconds, and what is unknown is "" or 0. */
export interface FeedItem {
  url: string;
  title: string;
  summary: string;
  publishedAt: number;
  updatedAt: number;
}

const MAX_TEXT_CHARACTERS = 2000;
const MAX_MARKUP_CHARACTERS = 50_000;
/** RSS does not say whether a title is HTML, and "The <select> element" is not. */
const SURELY_HTML = /<\/[a-z]+\d?>|<(?:br|img)\b[^<>]*>|&#?\w+;/i;

export const tidyText = (text: string): string => tidy(text, MAX_TEXT_CHARACTERS);
export const tidyHtml = (html: string): string => tidyText(plainTextOf(html.slice(0, MAX_MARKUP_CHARACTERS)));
export const timeOf = (text: string): number => (text && parseDate(text)) || 0;
export const absolute = (href: string | undefined, base: string): string =>
  (href?.trim() && normalizeUrl(href.trim(), base)) || "";

/** The plain text of a title, summary or content element. */
export function proseOf(element: XmlElement | undefined): string {
  if (!element) return "";
  if (element.markup) return tidyHtml(element.markup.replace(/<!\[CDATA\[|\]\]>/g, ""));
  const { type = "", mode } = element.attributes;
  const isBase64 = mode === "base64" || (type.includes("/") && !/^text\/|xml|html/.test(type));
  const text = isBase64 ? Buffer.from(element.text, "base64").toString() : element.text;
  if (/^(?:text|plain|text\/plain)$/.test(type)) return tidyText(text);
  const isHtml = type.includes("html") || /^(?:description|content:encoded)$/.test(element.name);
  return isHtml || SURELY_HTML.test(text) ? tidyHtml(text) : tidyText(text);
}

/** Where a `link` child with this relation leads. A link to a web page beats one to another format. */
export function linkOf(element: XmlElement | undefined, relation: string, documentUrl: string): string {
  const rank = ({ name, attributes }: XmlElement) =>
    Number(name !== "link") + (/html/.test(attributes.type ?? "html") ? 0 : 2);
  const links = (element?.children ?? [])
    .filter(({ name }) => name === "link" || name === "atom:link")
    .filter(({ attributes }) => (attributes.rel || "alternate").toLowerCase().split(/\s+/).includes(relation))
    .sort((a, b) => rank(a) - rank(b));
  return (
    links.map((link) => absolute(link.attributes.href ?? link.text, baseOf(link, documentUrl))).find(Boolean) ?? ""
  );
}

/** An id stands in for a missing link if it is a whole address and does not deny being one. */
function permalinkOf(entry: XmlElement): string {
  const id = childOf(entry, "guid", "id");
  if (id?.attributes.ispermalink?.toLowerCase() === "false") return "";
  return normalizeUrl(id?.text ?? entry.attributes["rdf:about"] ?? "") ?? "";
}

/** Names are tried in order. Of a date that is given twice, the later one holds. */
function timeIn(entry: XmlElement | undefined, ...names: string[]): number {
  for (const name of names) {
    const time = timeOf(entry?.children.findLast((child) => child.name === name)?.text.trim() ?? "");
    if (time) return time;
  }
  return 0;
}

export const isFeedEntry = ({ name, parent }: XmlElement): boolean =>
  (name === "item" || name === "entry") && /^(?:channel|rss|rdf|feed|items)$/.test(parent?.name ?? "");

/** Reads an `item` of RSS or RDF, or an `entry` of Atom. */
export function readFeedEntry(entry: XmlElement, documentUrl: string): FeedItem {
  const source = entry.children.find(({ name }) => name === "content")?.attributes.src;
  const summary = childOf(entry, "description", "summary", "dc:description", "media:description", "itunes:summary");
  return {
    url: linkOf(entry, "alternate", documentUrl) || absolute(source, baseOf(entry, documentUrl)) || permalinkOf(entry),
    title: proseOf(childOf(entry, "title", "dc:title", "atom:title", "media:title")),
    summary:
      proseOf(summary) ||
      proseOf(
        childOf(entry, "content:encoded", "content") ?? childOf(childOf(entry, "media:group"), "media:description"),
      ),
    publishedAt: timeIn(entry, "pubdate", "published", "atom:published", "issued", "dcterms:issued", "dc:date"),
    updatedAt: timeIn(entry, "updated", "atom:updated", "modified", "dcterms:modified"),
  };
}

export const isSitemapEntry = ({ name, parent }: XmlElement): boolean =>
  (name === "url" && parent?.name === "urlset") || (name === "sitemap" && parent?.name === "sitemapindex");

/** Reads a `url` or `sitemap` of a sitemap. Only news has a title and a publication date. */
export function readSitemapEntry(entry: XmlElement, documentUrl: string): FeedItem {
  const news = childOf(entry, "news:news");
  return {
    url: absolute(textOf(entry, "loc") || entry.text, documentUrl),
    title: proseOf(childOf(news, "news:title")),
    summary: "",
    publishedAt: timeIn(news, "news:publication_date"),
    updatedAt: timeIn(entry, "lastmod"),
  };
}
