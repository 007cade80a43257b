import { sql } from "../../platform/clickhouse/sql.js";
import { Output, type Processor } from "../../platform/runner/processor.js";
import { type UrlsFound, urlsFoundBy } from "../../schemas/records/crawl.js";
import { type Hint, hintOf } from "../../schemas/records/news.js";
import { knownUrlsTable } from "../../schemas/tables.js";
import { crawlChanged, newsHinted, urlsScheduled } from "../../schemas/topics.js";
import { Allowance } from "../../web/allowance.js";
import type { Context } from "../../web/scope/context.js";
import { hostOf } from "../../web/url.js";
import { Discovery } from "./discovery.js";
import { FastLane } from "./fast-lane.js";

/** A longer list from a site's owner is no news but a bulk change. */
const MOST_PAGES_AS_NEWS = 100;

type Kind = "feeds" | "pages";

/**
 * Turns pings into fetches. However many pings name one address, it is fetched a few times and then once every few
 * seconds. The last ping is never lost: it is put off. A feed that really has new items is never held back.
 */
export const hints: Processor<Context> = {
  name: "hints",
  reads: [newsHinted],
  writes: [urlsScheduled, crawlChanged, newsHinted],
  tables: [knownUrlsTable],
  maxBytes: 512 << 10,
  create(context, { write, writeInBackground, stopping }) {
    const { database, ruleBook, settings } = context;
    const lane = new FastLane(context, write);
    const discovery = new Discovery(database);
    const fetches = new Allowance(4, 5000);
    const strangersPages = new Allowance(20, 2000);
    const putOff = new Set<string>();
    const rewarded = new Map<string, number>();

    async function hasChanged(feed: string): Promise<boolean> {
      const [{ at }] = await database.rows<{ at: number }>(
        sql`SELECT max(changedAt) AS at FROM freshet.visits WHERE host = ${hostOf(feed)} AND url = ${feed}`,
      );
      const isChange = at > Math.max(rewarded.get(feed) ?? 0, Date.now() - fetches.everyMs);
      if (isChange) rewarded.set(feed, at);
      return isChange;
    }

    async function mayFetch(url: string, kind: Kind, { by, sponsors }: Hint): Promise<boolean> {
      if (fetches.spend(url)) return true;
      if (kind === "feeds" && (await hasChanged(url))) {
        fetches.refill(url);
        return fetches.spend(url);
      }
      if (putOff.has(url)) return false;
      putOff.add(url);
      setTimeout(() => {
        putOff.delete(url);
        const again = hintOf({ by, url, sponsors, [kind]: [url] });
        if (!stopping.aborted) writeInBackground(new Output().send(newsHinted, [again]));
      }, fetches.everyMs).unref();
      return false;
    }

    async function asFound(url: string, kind: Kind, hint: Hint): Promise<{ wish: UrlsFound; isPutOff: boolean }> {
      const found = urlsFoundBy({ via: "ping", urls: [url], foundOn: "", depth: 1 });
      // Past a host's allowance, a stranger gets what the submit page gives: a first visit, in its turn.
      if (kind === "pages" && hint.by === "anybody" && !strangersPages.spend(hostOf(url)))
        return { wish: found, isPutOff: false };
      const isNews = hint.pages.length <= MOST_PAGES_AS_NEWS;
      const wish: UrlsFound = {
        ...found,
        kind: kind === "feeds" ? "feed" : "page",
        sponsors: kind === "feeds" ? hint.sponsors : [],
        lane: isNews ? "news" : "discovered",
        wantedAt: [found.foundAt],
      };
      return { wish, isPutOff: !(await mayFetch(url, kind, hint)) };
    }

    return {
      async handle(input) {
        const all = input.of(newsHinted);
        const rules = await ruleBook.current();
        const output = new Output();
        const found = await discovery.feedsIn(
          all.filter(({ by }) => by === "link" && settings.news.discover_feeds),
          rules,
          output,
        );
        const asked = new Set<string>();
        const later: UrlsFound[] = [];
        for (const hint of all.filter(({ by }) => by !== "link")) {
          for (const kind of ["feeds", "pages"] as const) {
            for (const url of hint[kind]) {
              if (asked.has(url)) continue;
              asked.add(url);
              const { wish, isPutOff } = await asFound(url, kind, hint);
              (isPutOff ? later : found).push(wish);
            }
          }
        }
        await write(await lane.admit(found, rules));
        return lane.hold(later, rules, output);
      },
    };
  },
};
