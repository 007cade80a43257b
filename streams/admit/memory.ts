import { LRUCache } from "lru-cache";
import type { UrlsFound } from "../../schemas/records/crawl.js";
import { type CrawlRules, MAX_SAMENESS } from "../../web/scope/crawl-rules.js";
import { hostOf } from "../../web/url.js";

const DATED = /calendar|(?:19|20)\d\d[-/_.]?(?:0?[1-9]|1[0-2])(?!\d{3})|[?&;](?:date|day|week|month|year)\w*=/i;
/** A run of dated pages with nothing new is cut ten times sooner than any other. */
const DATED_STEP = MAX_SAMENESS / 10;

/** How near the start a URL was found. It is worth writing down again only if it is now nearer. */
export interface Nearness {
  depth: number;
  sameness: number;
}

/** What admission has seen under one set of rules. Forgetting it costs only time. */
export class Memory {
  readonly links = new LRUCache<string, Nearness>({ max: 200_000 });
  private readonly firstWithGist = new LRUCache<string, string>({ max: 20_000 });

  constructor(readonly rules: CrawlRules) {}

  /** The length of the run of pages, each saying only what another has said, that a page's links would continue. */
  samenessAfter({ foundOn, gist, sameness }: UrlsFound): number {
    if (gist === "") return sameness;
    const key = `${hostOf(foundOn)} ${gist}`;
    const first = this.firstWithGist.get(key);
    if (first === undefined) this.firstWithGist.set(key, foundOn);
    if (first === undefined || first === foundOn) return 0;
    return sameness + (DATED.test(foundOn) ? DATED_STEP : 1);
  }
}
