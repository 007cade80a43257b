import { crc32 } from "node:zlib";
import { messageOf } from "../../platform/errors.js";
import type { Found, SearchRequest } from "../engine/types.js";
import type { SearchMade } from "../operations.js";
import type { AppContext } from "./context.js";
import { tryLater } from "./problem.js";
import { clientOf } from "./rate-limit.js";

export type TimedResult = Found & { took_ms: number };
/** `address` is the caller's, for a search that should count as one. */
export type Searcher = (request: SearchRequest, address?: string) => Promise<TimedResult>;

const FLUSH_MS = 1000;
const MAX_BUFFERED = 20_000;

/** Tens of thousands of addresses share each value. */
const markOf = (address: string): number => crc32(clientOf(address)) & 0xffff;

/** Hands searches over in batches, one at a time. What the stores cannot take is dropped, so no search waits. */
function createRecorder({ operations, logger }: AppContext): (search: SearchMade) => void {
  let buffered: SearchMade[] = [];
  let scheduled = false;
  let failing = false;

  async function flush() {
    const batch = buffered;
    buffered = [];
    try {
      await operations.recordSearches(batch);
      failing = false;
    } catch (error) {
      if (!failing) logger.warn(`searches are not being recorded: ${messageOf(error)}`);
      failing = true;
    }
    scheduled = buffered.length > 0;
    if (scheduled) setTimeout(flush, FLUSH_MS).unref();
  }

  return (search) => {
    if (buffered.length < MAX_BUFFERED) buffered.push(search);
    if (!scheduled) setTimeout(flush, FLUSH_MS).unref();
    scheduled = true;
  };
}

export function requireReady({ isReady }: AppContext): void {
  if (!isReady()) throw tryLater(503, "The index is still loading. Try again shortly.");
}

/** A search as the API and the search page both make it: timed and recorded. */
export function createSearcher(context: AppContext): Searcher {
  const record = createRecorder(context);
  return async (request, address) => {
    requireReady(context);
    const startedAt = performance.now();
    const result = await context.finder.search(request, address);
    const tookMs = Math.round((performance.now() - startedAt) * 1000) / 1000;
    // Neither a later page of results nor a look at the scores is another search.
    if (
      context.settings.record_searches &&
      address !== undefined &&
      request.offset === 0 &&
      !request.explain &&
      request.q.trim()
    ) {
      const { q: query, privileged } = request;
      record({ at: Date.now(), query, total: result.total, tookMs, client: markOf(address), privileged });
    }
    return { ...result, took_ms: tookMs };
  };
}
