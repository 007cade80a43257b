import type { Output } from "../../platform/runner/processor.js";
import { type PageFetched, urlsFoundBy } from "../../schemas/records/crawl.js";
import { hintOf } from "../../schemas/records/news.js";
import type { Source } from "../../schemas/tables.js";
import { newsHinted, urlsFound } from "../../schemas/topics.js";
import { parseSitemap } from "../../web/sitemap.js";
import { checksumOf, unpackBody } from "../../web/stored-body.js";
import { normalizeUrl, originOf } from "../../web/url.js";
import type { Finding } from "./visit-record.js";

const URLS_A_RECORD = 2000;
const MOST_SITEMAPS_A_SITE = 1000;

/** Looks for a site's sitemaps once its first page has shown where the site is. */
export function findSitemaps({ task, sitemaps }: PageFetched, site: Source, output: Output): void {
  const named = sitemaps.slice(0, MOST_SITEMAPS_A_SITE).flatMap((url) => normalizeUrl(url, task.url) ?? []);
  const urls = [...new Set([...named, `${originOf(site.scope)}/sitemap.xml`, `${site.scope}sitemap.xml`])];
  output.send(urlsFound, [
    urlsFoundBy({ via: "sitemap", kind: "sitemap", urls, foundOn: task.url, sponsors: [site.url] }),
  ]);
}

/** `lenders` are the sitemap sources behind this file. A site's own sitemap lets in nothing beyond its scope. */
export async function readSitemap(page: PageFetched, lenders: string[], output: Output): Promise<Finding> {
  const { url: foundOn, depth, sponsors } = page.task;
  const { pages, sitemaps } = await parseSitemap(unpackBody(page.body), foundOn);
  if (sitemaps.length > 0) {
    output.send(urlsFound, [
      urlsFoundBy({ via: "sitemap", kind: "sitemap", urls: sitemaps, foundOn, depth: depth + 1, sponsors }),
    ]);
  }
  for (let at = 0; at < pages.length; at += URLS_A_RECORD) {
    const some = pages.slice(at, at + URLS_A_RECORD);
    // A date may bring a visit forward, but never puts one off. One in the future says nothing.
    const wantedAt = some.map(({ lastModified }) => (lastModified <= page.fetchedAt ? lastModified : 0));
    const urls = some.map(({ url }) => url);
    output.send(urlsFound, [urlsFoundBy({ via: "sitemap", urls, foundOn, depth: 1, sponsors: lenders, wantedAt })]);
  }
  const isNewsSitemap = pages.filter(({ news }) => news).length > pages.length / 2;
  if (isNewsSitemap) output.send(newsHinted, [hintOf({ by: "link", url: foundOn, feeds: [foundOn], sponsors })]);
  const reason = `It is a sitemap that lists ${pages.length} pages and ${sitemaps.length} other sitemaps.`;
  return { status: "indexed", reason, textHash: checksumOf(page.checksum) };
}
