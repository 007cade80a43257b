import { LRUCache } from "lru-cache";
import type { Database } from "../../platform/clickhouse/database.js";
import { sql } from "../../platform/clickhouse/sql.js";
import type { Output } from "../../platform/runner/processor.js";
import { URL_KINDS, type UrlsFound, urlsFoundBy } from "../../schemas/records/crawl.js";
import type { Hint } from "../../schemas/records/news.js";
import type { CrawlRules } from "../../web/scope/crawl-rules.js";
import { hostOf, originOf } from "../../web/url.js";

const MOST_FEEDS_A_SITE = 50;

/** Takes up the feeds that a site names, if they are on the site's own origin. */
export class Discovery {
  private readonly seen = new LRUCache<string, true>({ max: 20_000 });

  constructor(private readonly database: Database) {}

  async feedsIn(hints: Hint[], rules: CrawlRules, output: Output): Promise<UrlsFound[]> {
    const bySite = new Map<string, Map<string, string>>();
    for (const { url, feeds, sponsors } of hints) {
      const site = rules.siteOf(url) ?? rules.source(sponsors[0]);
      if (!site) continue;
      for (const feed of feeds) {
        const key = `${site.url} ${site.addedAt} ${feed}`;
        if (originOf(feed) !== originOf(url) || (feed !== url && this.seen.get(key))) continue;
        bySite.set(site.url, (bySite.get(site.url) ?? new Map()).set(feed, url));
        output.afterwards(() => this.seen.set(key, true));
      }
    }
    const found: UrlsFound[] = [];
    for (const [site, named] of bySite) {
      const urls = [...named.keys()];
      const [{ others }] = await this.database.rows<{ others: number }>(sql`
        SELECT uniqExact(url) AS others FROM freshet.known_urls
        WHERE host = ${hostOf(urls[0])} AND kind = ${URL_KINDS.indexOf("feed")}
          AND has(sponsors, ${site}) AND url NOT IN ${urls}`);
      for (const [url, foundOn] of [...named].slice(0, Math.max(0, MOST_FEEDS_A_SITE - others))) {
        // One that names itself has answered as a feed.
        const at = url === foundOn ? Date.now() : 0;
        const claim = { kind: "feed" as const, kindSettledAt: at, wantedAt: [at] };
        found.push(urlsFoundBy({ via: "feed", ...claim, urls: [url], foundOn, depth: 1, sponsors: [site] }));
      }
    }
    return found;
  }
}
