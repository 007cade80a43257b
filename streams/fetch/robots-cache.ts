import { LRUCache } from "lru-cache";
import { parseRobots, type Robots } from "../../web/robots.js";
import { normalizeUrl } from "../../web/url.js";
import { retryAfterMsOf } from "./host-clock.js";
import type { PoliteClient } from "./polite-client.js";

const KEEP_MS = 6 * 3_600_000;
const KEEP_FAILURE_MS = 30_000;
const MAX_REDIRECTS = 5;

type Ask = (url: string) => ReturnType<PoliteClient["request"]>;

/** While robots.txt cannot be read, nothing on its origin may be fetched. */
export type RobotsState = { robots: Robots } | { problem: string; isPrivate?: boolean; retryAfterMs?: number };

async function load(origin: string, ask: Ask): Promise<RobotsState> {
  let url: string | undefined = `${origin}/robots.txt`;
  for (let redirects = 0; url && redirects <= MAX_REDIRECTS; redirects++) {
    const result = await ask(url);
    if ("pausedForMs" in result)
      return { problem: "The server is being left alone for now.", retryAfterMs: result.pausedForMs };
    if ("failure" in result) {
      if (redirects === 0) return { problem: result.reason, isPrivate: result.failure === "private" };
      const remedy = result.failure === "private" ? " Name that origin as a site to allow it." : "";
      return { problem: `The site's robots.txt redirects to ${url}, which cannot be read. ${result.reason}${remedy}` };
    }
    const { status, headers, body } = result;
    if (status >= 500 || status === 429) {
      const problem = `The site's robots.txt answered ${status}, which forbids fetching for now.`;
      return { problem, retryAfterMs: retryAfterMsOf(headers["retry-after"]) };
    }
    if (status < 300) return { robots: parseRobots(body, origin) };
    url = status < 400 && headers.location ? normalizeUrl(headers.location, url) : undefined;
  }
  return { robots: parseRobots(Buffer.alloc(0), origin) };
}

export class RobotsCache {
  private readonly entries = new LRUCache<string, { askedAt: number; state: Promise<RobotsState> }>({
    max: 10_000,
    ttl: KEEP_MS,
  });

  /** Reads robots.txt again if it was last asked for before `notBefore`. */
  get(origin: string, notBefore: number, ask: Ask): Promise<RobotsState> {
    const cached = this.entries.get(origin);
    if (cached && cached.askedAt >= notBefore) return cached.state;
    const entry = { askedAt: Math.max(Date.now(), notBefore), state: load(origin, ask) };
    this.entries.set(origin, entry);
    const isCurrent = () => this.entries.peek(origin) === entry;
    entry.state.then(
      (state) => "problem" in state && isCurrent() && this.entries.set(origin, entry, { ttl: KEEP_FAILURE_MS }),
      () => isCurrent() && this.entries.delete(origin),
    );
    return entry.state;
  }
}
