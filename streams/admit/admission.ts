import { kindClaimOf, type UrlsFound } from "../../schemas/records/crawl.js";
import type { KnownUrl } from "../../schemas/tables.js";
import { OUT_OF_SCOPE } from "../../web/scope/crawl-rules.js";
import { hostOf } from "../../web/url.js";
import type { Memory, Nearness } from "./memory.js";

export const FIRST_VISIT_ONLY = 1;

/** The crawl-list rows that one batch of found URLs calls for. */
export class Admission {
  readonly rows: KnownUrl[] = [];
  readonly urgent = { submitted: [] as string[], news: [] as string[] };
  private readonly links = new Map<string, Nearness>();

  constructor(private readonly memory: Memory) {}

  add(found: UrlsFound): void {
    const { kind, depth, hops, sponsors, lane, foundOn } = found;
    const sameness = this.memory.samenessAfter(found);
    const dates = { publishedAt: found.dates.publishedAt || undefined, updatedAt: found.dates.updatedAt || undefined };
    const kindClaim = kindClaimOf(kind, found.kindSettledAt);
    const lentAt = this.lentAt(found);
    const nearness = { depth, sameness };
    for (const [at, url] of found.urls.entries()) {
      if (found.via === "link" && !this.isNewOrNearer(url, nearness)) continue;
      const refusal = this.memory.rules.refusalOf({ url, kind, depth, hops, sameness, sponsors });
      // The rest of the web is not written down: `why` works its reason out from the rules.
      if (refusal === OUT_OF_SCOPE) continue;
      const row = { url, host: hostOf(url), kindClaim, depth, hops, sameness, sponsors, foundOn };
      if (refusal !== undefined) {
        this.rows.push({ ...row, refusal });
        continue;
      }
      // A date from the future must not keep a URL due for ever.
      const wish = Math.max(found.wantedAt[at] ?? 0, lentAt && !this.memory.rules.siteOf(url) ? lentAt : 0);
      const wantedAt = Math.max(FIRST_VISIT_ONLY, Math.min(wish, found.foundAt));
      const askedAt = lane === "news" ? { announcedAt: wantedAt } : lane === "submitted" && { submittedAt: wantedAt };
      this.rows.push({ ...row, wantedAt, ...askedAt, ...dates });
      if (lane === "news" || lane === "submitted") this.urgent[lane].push(url);
    }
  }

  remember(): void {
    for (const [url, nearness] of this.links) this.memory.links.set(url, nearness);
  }

  /** When the sitemap or feed that lists these was added. A page may have left with an earlier one, and must come back. */
  private lentAt({ kind, via, sponsors }: UrlsFound): number {
    if (kind !== "page" || (via !== "sitemap" && via !== "feed")) return 0;
    return Math.max(0, ...sponsors.map((url) => this.memory.rules.source(url)?.addedAt ?? 0));
  }

  private isNewOrNearer(url: string, now: Nearness): boolean {
    const before = this.links.get(url) ?? this.memory.links.get(url);
    if (before && before.depth <= now.depth && before.sameness <= now.sameness) return false;
    this.links.set(
      url,
      before ? { depth: Math.min(before.depth, now.depth), sameness: Math.min(before.sameness, now.sameness) } : now,
    );
    return true;
  }
}
