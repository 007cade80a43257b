import { createHmac, timingSafeEqual } from "node:crypto";
import { sql } from "../../../platform/clickhouse/sql.js";
import { UserError } from "../../../platform/errors.js";
import { Output } from "../../../platform/runner/processor.js";
import { type FeedRow, type Subscription, subscriptionsTable } from "../../../schemas/news-tables.js";
import { signal } from "../../../schemas/records/control.js";
import { hintOf } from "../../../schemas/records/news.js";
import { hubsChanged, newsHinted, newsListed } from "../../../schemas/topics.js";
import { type Feed, parseFeed } from "../../../web/feed.js";
import { listingsOf } from "../../../web/feed-listing.js";
import type { Context } from "../../../web/scope/context.js";
import { normalizeUrl } from "../../../web/url.js";
import type { Write } from "./operations.js";

const RENEW_AT = 0.75;
const LEASE_SECONDS = { least: 2, most: 30 * 86_400 };
const AFTER_DENIAL_MS = 86_400_000;

export interface HubCall {
  id: string;
  mode: "subscribe" | "denied";
  topic: string;
  leaseSeconds: number;
}

export interface Push {
  id: string;
  body: Uint8Array;
  signature: string;
  contentType: string;
}

/** A subscription is wanted while its feed is crawled and still names that hub. */
async function wanted(id: string, { database, ruleBook }: Context) {
  const [row] = await database.rows<Subscription & Pick<FeedRow, "sponsors">>(sql`
    SELECT s.*, f.sponsors AS sponsors
    FROM (SELECT * FROM freshet.subscriptions FINAL WHERE id = ${id}) AS s
    JOIN (SELECT * FROM freshet.feeds FINAL) AS f USING (url, hub, topic)`);
  return row && (await ruleBook.current()).covers(row) ? row : undefined;
}

export async function confirmSubscription(call: HubCall, context: Context, write: Write): Promise<boolean> {
  const subscription = await wanted(call.id, context);
  if (!subscription || normalizeUrl(call.topic) !== normalizeUrl(subscription.topic)) return false;
  const leaseMs = 1000 * Math.min(LEASE_SECONDS.most, Math.max(LEASE_SECONDS.least, call.leaseSeconds));
  const dueAt = Date.now() + (call.mode === "denied" ? AFTER_DENIAL_MS : leaseMs * RENEW_AT);
  const confirmed = { ...subscription, unanswered: 0, dueAt, version: subscription.version + 1 };
  await write(new Output().insert(subscriptionsTable, [confirmed]).send(hubsChanged, signal()));
  return true;
}

function isSigned({ body, signature }: Push, secret: string): boolean {
  const [, method, hex] = /^(sha1|sha256|sha384|sha512)=([0-9a-f]+)$/.exec(signature.toLowerCase()) ?? [];
  if (!method) return false;
  const [given, expected] = [Buffer.from(hex, "hex"), createHmac(method, secret).update(body).digest()];
  return given.length === expected.length && timingSafeEqual(given, expected);
}

function feedIn({ body, contentType }: Push, url: string): Feed | undefined {
  try {
    return parseFeed(Buffer.from(body), url, contentType);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
}

/** A push with a wrong signature is acknowledged and ignored, so that nobody can try secrets against it. */
export async function takePush(push: Push, context: Context, write: Write): Promise<boolean> {
  const subscription = await wanted(push.id, context);
  if (!subscription || !isSigned(push, subscription.secret)) return subscription !== undefined;
  const { url, sponsors } = subscription;
  const feed = feedIn(push, url);
  const heard = { url, sponsors, heardAt: Date.now(), restricted: false, isPolled: false };
  // Some hubs only say that there is something new.
  await write(
    feed?.items.length
      ? new Output().send(newsListed, listingsOf(feed, heard))
      : new Output().send(newsHinted, [hintOf({ by: "owner", url, feeds: [url], sponsors })]),
  );
  return true;
}
