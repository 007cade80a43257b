import { addTo } from "../../platform/groups.js";
import type { FeedItemRow } from "../../schemas/news-tables.js";
import { taskFor, type UrlsFound, urlsFoundBy } from "../../schemas/records/crawl.js";
import { HISTORY_MS, type ListedItem, type Listing, type Story } from "../../schemas/records/news.js";
import type { PageTokens } from "../../schemas/records/tokens.js";
import { analysePage } from "../../text/analysis/analyse-page.js";
import type { CrawlRules } from "../../web/scope/crawl-rules.js";
import { FIRST_VISIT_ONLY } from "../admit/admission.js";
import { earliest, lendersAmong, sourceOf, storyOf } from "./story.js";

/** Lower than any visit's, so that whatever comes of the page itself wins, in whatever order they arrive. */
const STAND_IN_VERSION = 1;
/** Undated items may be news, as their pages will tell. Past this many they are the feed's archive. */
const MOST_UNDATED = 20;

/** The feed's own words, which stand in for the page in the index until it is fetched. */
function standIn(
  { url, title, summary }: ListedItem,
  facts: Pick<PageTokens, "publishedAt" | "restricted" | "language" | "country">,
): PageTokens {
  const analysis = analysePage(url, { title, description: summary, blocks: [] });
  return { url, version: STAND_IN_VERSION, removed: false, title, fileType: "html", fetchMs: 0, ...facts, ...analysis };
}

/** What is new in one batch of listings, and all that follows from it. */
export class Announcement {
  readonly found: UrlsFound[] = [];
  readonly standIns: PageTokens[] = [];
  readonly stories: Story[] = [];
  readonly items: FeedItemRow[] = [];
  private readonly known = new Map<string, FeedItemRow[]>();

  constructor(
    known: FeedItemRow[],
    private readonly rules: CrawlRules,
    private readonly freshMs: number,
  ) {
    for (const row of known) this.learn(row);
  }

  add(listing: Listing): void {
    if (!this.rules.covers(listing)) return;
    const { url: feed, heardAt } = listing;
    const sponsors = lendersAmong(listing.sponsors, this.rules);
    let undated = 0;
    for (const item of listing.items) {
      const { url, edition } = item;
      const rows = this.known.get(url) ?? [];
      const own = rows.findLast((row) => row.feed === feed);
      if (own?.edition === edition) continue;
      // An edit does not make a story new again, whatever it does to the date.
      const dates = {
        publishedAt: earliest([item, ...rows].map((row) => row.publishedAt)),
        updatedAt: earliest([item, ...rows].map((row) => row.updatedAt)),
      };
      const date = dates.publishedAt || dates.updatedAt;
      const isFirstDate = date !== 0 && rows.every((row) => !row.publishedAt && !row.updatedAt);
      const isChange = rows.length === 0 || own !== undefined || isFirstDate;
      const isUrgent = isChange && (date ? date > heardAt - this.freshMs : undated++ < MOST_UNDATED);
      this.found.push(
        urlsFoundBy({
          ...{ via: "feed", urls: [url], foundOn: feed, depth: 1, sponsors, dates },
          lane: isUrgent ? "news" : "discovered",
          wantedAt: [own ? heardAt : FIRST_VISIT_ONLY],
        }),
      );
      if (this.rules.refusalOf(taskFor({ url, sponsors, depth: 1 }))) continue;
      if (isChange && (item.title || item.summary)) this.publish(item, date, listing, sponsors);
      const row = { url, feed, heardAt, edition, ...dates };
      this.items.push(row);
      this.learn(row);
    }
  }

  private learn(row: FeedItemRow): void {
    addTo(this.known, row.url, row);
  }

  private publish(item: ListedItem, publishedAt: number, listing: Listing, sponsors: string[]): void {
    const { url, title, summary } = item;
    const { heardAt, language } = listing;
    const policy = this.rules.policyFor({ url, sponsors });
    const restricted = listing.restricted || (policy?.secretFor(url) !== undefined && !policy.settings.public);
    this.standIns.push(standIn(item, { publishedAt, restricted, language, country: policy?.settings.country ?? "" }));
    if (publishedAt < heardAt - HISTORY_MS) return;
    this.stories.push(
      storyOf({
        ...{ url, state: "listed", version: heardAt, title, summary, publishedAt, restricted },
        source: sourceOf(url, sponsors, this.rules),
        wasNews: publishedAt > heardAt - this.freshMs,
      }),
    );
  }
}
