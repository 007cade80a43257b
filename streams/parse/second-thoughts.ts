// What an answer shows to have been wrong about its URL.
import type { Output } from "../../platform/runner/processor.js";
import { type PageFetched, urlsFoundBy } from "../../schemas/records/crawl.js";
import type { Source } from "../../schemas/tables.js";
import { urlsFound } from "../../schemas/topics.js";
import { fileTypeOf } from "../../text/reading/file-types.js";
import type { CrawlRules } from "../../web/scope/crawl-rules.js";
import { scopeOf } from "../../web/url.js";

const NAMED_AS_LIST = /\.(?:xml|gz|rss|atom)$/i;

/** For a sitemap or feed that could not be read. Many sites redirect one that they lack to a page, which stays a page. */
export function takeForPage({ task, contentType }: PageFetched, rules: CrawlRules, output: Output): void {
  const { url, kind, previous, leasedAt } = task;
  const isMeant = rules.source(url)?.kind === kind || NAMED_AS_LIST.test(new URL(url).pathname);
  const hasWorked = previous?.kind === kind && previous.changedAt > 0;
  if (kind === "page" || isMeant || hasWorked || !rules.siteOf(url) || fileTypeOf(contentType, url) !== "html") return;
  const at = Math.max(Date.now(), leasedAt + 1);
  const again = { kindSettledAt: at, foundAt: at, wantedAt: [at], depth: Math.max(1, task.depth) };
  // This lane passes over a lease that was made for the other kind meanwhile.
  output.send(urlsFound, [urlsFoundBy({ via: "source", lane: "submitted", urls: [url], foundOn: "", ...again })]);
}

/**
 * A site that first redirected to a login page gets its scope back once its own URL gives a page. A site that has moved
 * and shows some notice at its old address must not lose its pages, so this needs a secret, or a scope that only grows.
 */
export function takeBackScope({ task, outcome, restricted }: PageFetched, site: Source, output: Output): Source {
  const scope = scopeOf(site.url);
  const isBack = task.url === site.url && site.landing !== site.url && outcome === "content";
  if (!isBack || !(restricted || site.scope.startsWith(scope))) return site;
  output.send(urlsFound, [urlsFoundBy({ via: "redirect", urls: [site.url], foundOn: site.url })]);
  return { ...site, scope };
}
