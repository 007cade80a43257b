import { sql } from "../../../platform/clickhouse/sql.js";
import { Output } from "../../../platform/runner/processor.js";
import type { FeedRow } from "../../../schemas/news-tables.js";
import { hintOf } from "../../../schemas/records/news.js";
import { newsHinted } from "../../../schemas/topics.js";
import type { Context } from "../../../web/scope/context.js";
import type { CrawlRules } from "../../../web/scope/crawl-rules.js";
import { hostOf, normalizeUrl, originOf } from "../../../web/url.js";
import { sortSubmitted } from "../../operator/submit.js";
import type { Write } from "./operations.js";

const MOST_FEEDS_A_PING = 5;

/** As they were sent. Any of them may be empty or no address at all. */
export interface Ping {
  site: string;
  page: string;
  feed: string;
}

type Feed = Pick<FeedRow, "url" | "sponsors" | "home">;

/** The feed that the operator added under this address. */
export function addedFeedAt(url: string, rules: CrawlRules): Feed | undefined {
  const source = url ? rules.sourceAt(url) : undefined;
  return source?.kind === "feed" ? { url: source.landing, sponsors: [source.url], home: "" } : undefined;
}

const withoutScheme = (url: string) => url.replace(/^https?:\/\/|\/$/g, "");

/** The known feeds that a ping names or, failing that, those of its site. */
async function feedsOf({ site, feed }: Ping, { database }: Context, rules: CrawlRules): Promise<Feed[]> {
  const added = addedFeedAt(feed, rules) ?? addedFeedAt(site, rules);
  if (added) return [added];
  const root = `${originOf(site || feed)}/`;
  const read = await database.rows<Feed>(sql`
    SELECT url, sponsors, home FROM freshet.feeds FINAL
    WHERE url = ${feed} OR startsWith(url, ${root}) OR position(home, ${`//${hostOf(root)}`}) > 0
    ORDER BY length(url), url`);
  const unread = rules.sources.flatMap(({ url }) => (url.startsWith(root) && addedFeedAt(url, rules)) || []);
  const known = [...read.filter((each) => rules.covers(each)), ...unread];
  const isInnerPage = rules.siteOf(site) !== undefined && rules.sourceAt(site) === undefined;
  const tests: ((known: Feed) => boolean)[] = [
    ({ url }) => url === feed || url === site,
    ({ home }) => home !== "" && withoutScheme(home) === withoutScheme(site),
    ({ url }) => site !== "" && url.startsWith(site),
    ({ url }) => url.startsWith(root) && !isInnerPage,
  ];
  return (tests.map((test) => known.filter(test)).find(({ length }) => length > 0) ?? []).slice(0, MOST_FEEDS_A_PING);
}

/** A ping chooses among what would be fetched anyway: known feeds, and pages inside a scope. */
export async function takePing(sent: Ping, context: Context, write: Write): Promise<boolean> {
  const [site, page, feed] = [sent.site, sent.page, sent.feed].map((text) => normalizeUrl(text) ?? "");
  if (!site && !feed) return false;
  const rules = await context.ruleBook.current();
  const feeds = await feedsOf({ site, page, feed }, context, rules);
  const isPolled = (url: string) => feeds.some((each) => each.url === url) || addedFeedAt(url, rules) !== undefined;
  // Each request costs a turn at the host, which the story's own page would have to wait out.
  const named = feeds.length > 0 ? [page, feed].filter((url) => url !== site) : [page, feed, site];
  const pages = sortSubmitted([...new Set(named.filter((url) => url && !isPolled(url)))], rules, true).urls;
  const hints = [
    ...feeds.map(({ url, sponsors }) => hintOf({ by: "anybody", url, feeds: [url], sponsors })),
    ...pages.map((url) => hintOf({ by: "anybody", url, pages: [url] })),
  ];
  await write(new Output().send(newsHinted, hints));
  return hints.length > 0;
}
