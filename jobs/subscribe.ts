import { randomBytes } from "node:crypto";
import PQueue from "p-queue";
import { sql } from "../platform/clickhouse/sql.js";
import { Output, type Processor } from "../platform/runner/processor.js";
import { type FeedRow, type Subscription, subscriptionsTable } from "../schemas/news-tables.js";
import { hubsChanged } from "../schemas/topics.js";
import { crawlerClient } from "../web/http-client.js";
import type { Context } from "../web/scope/context.js";
import type { CrawlRules } from "../web/scope/crawl-rules.js";
import { normalizeUrl } from "../web/url.js";
import { createAlarm } from "./alarm.js";

const LEASE_SECONDS = 7 * 86_400;
const RETRY_MS = { first: 60_000, most: 86_400_000 };
const LONGEST_SLEEP_MS = 3_600_000;
const MAX_REDIRECTS = 3;
const REQUEST = { method: "POST", headers: { "content-type": "application/x-www-form-urlencoded" }, maxBytes: 4096 };

const token = () => randomBytes(24).toString("base64url");

/** The row that goes with asking a hub now. A renewal keeps its callback and secret, so that no push is lost. */
function asked({ url, hub, topic }: FeedRow, before: Subscription | undefined, now: number): Subscription {
  const isSame = before?.hub === hub && before.topic === topic;
  const { id, secret, unanswered } = isSame ? before : { id: token(), secret: token(), unanswered: 0 };
  const dueAt = now + Math.min(RETRY_MS.most, RETRY_MS.first * 4 ** unanswered);
  const version = Math.max(now, (before?.version ?? 0) + 1);
  return { url, hub, topic, id, secret, unanswered: unanswered + 1, dueAt, version };
}

/** Subscribes to the WebSub hubs that feeds name, and renews each lease. One that is no longer wanted just lapses. */
export const subscribe: Processor<Context> = {
  name: "subscribe",
  reads: [hubsChanged],
  writes: [hubsChanged],
  tables: [subscriptionsTable],
  rest: { factor: 10, maxMs: 5000 },
  isJob: true,
  create({ database, ruleBook, settings, logger, localUrl }, lent) {
    const { stopping } = lent;
    const client = crawlerClient(settings.crawl, 10_000);
    const requests = new PQueue({ concurrency: 4, intervalCap: 10, interval: 1000 });
    const alarm = createAlarm(hubsChanged, LONGEST_SLEEP_MS, lent);

    /** Without a public address, only a hub on the operator's own network can call back. */
    const baseFor = (hub: string, rules: CrawlRules) =>
      settings.api.public_url?.replace(/\/+$/, "") ?? (rules.allowsPrivate(hub) ? localUrl : undefined);

    async function ask({ url: feed, hub, topic, id, secret }: Subscription, rules: CrawlRules): Promise<void> {
      const body = new URLSearchParams({
        "hub.mode": "subscribe",
        "hub.topic": topic,
        "hub.callback": `${baseFor(hub, rules)}/websub/${id}`,
        "hub.secret": secret,
        "hub.lease_seconds": String(LEASE_SECONDS),
      }).toString();
      let url: string | undefined = hub;
      let problem = "it redirects too often, or nowhere";
      for (let hops = 0; url && hops <= MAX_REDIRECTS; hops++) {
        const allowPrivate = rules.allowsPrivate(url);
        const reply = await client.request({ ...REQUEST, url, body, allowPrivate, truncate: true, signal: stopping });
        if ("status" in reply && reply.status < 300) return;
        const location: string | undefined =
          "status" in reply && reply.status < 400 ? reply.headers.location : undefined;
        if (!location) problem = "status" in reply ? `it answered ${reply.status}` : reply.reason;
        url = location && normalizeUrl(location, url);
      }
      if (!stopping.aborted)
        logger.warn({ feed, hub }, `a hub took no subscription, so its feed is only polled: ${problem}`);
    }

    return {
      async handle() {
        const rules = await ruleBook.current();
        const named = await database.rows<FeedRow>(sql`SELECT * FROM freshet.feeds FINAL WHERE hub != ''`);
        const feeds = named.filter((feed) => rules.covers(feed) && baseFor(feed.hub, rules));
        if (named.length === 0) return new Output();
        const stored = await database.rows<Subscription>(sql`SELECT * FROM freshet.subscriptions FINAL`);
        const byFeed = new Map(stored.map((row) => [row.url, row]));
        const now = Date.now();
        const rows = feeds.map((feed) => {
          const row = byFeed.get(feed.url);
          return row?.hub === feed.hub && row.topic === feed.topic && row.dueAt > now ? row : asked(feed, row, now);
        });
        alarm.ringIn(rows.reduce((ms, { dueAt }) => Math.min(ms, dueAt - now), LONGEST_SLEEP_MS));
        const due = rows.filter((row) => row !== byFeed.get(row.url));
        // A hub may call back before it answers, so the row must be there first.
        return new Output().insert(subscriptionsTable, due).afterwards(() => {
          for (const row of due) void requests.add(() => ask(row, rules));
        });
      },
      onAssigned: alarm.ring,
      async stop() {
        alarm.stop();
        requests.clear();
        await client.close();
      },
    };
  },
};
