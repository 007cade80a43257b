import { crc32 } from "node:zlib";
import type { Found, SearchRequest } from "../engine/types.js";
import type { AppContext } from "./context.js";
import { tryLater } from "./problem.js";
import { clientOf } from "./rate-limit.js";
import { createRecorder } from "./search-recorder.js";

export type TimedResult = Found & { took_ms: number };
/** `address` is the caller's, for a search that should count as one. */
export type TimedSearch = (request: SearchRequest, address?: string) => Promise<TimedResult>;

/** Tens of thousands of addresses share each value. */
const markOf = (address: string): number => crc32(clientOf(address)) & 0xffff;

export function requireReady({ isReady }: AppContext): void {
  if (!isReady()) throw tryLater(503, "The index is still loading. Try again shortly.");
}

/** A search as the API and the search page both make it: timed and recorded. */
export function createTimedSearch(context: AppContext): TimedSearch {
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
