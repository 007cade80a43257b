import type { RequestListener } from "node:http";
import { messageOf } from "../../platform/errors.js";
import type { Logger } from "../../platform/logger.js";
import type { ApiSettings } from "../../schemas/settings/api.js";
import type { SearchRequest } from "../engine/types.js";
import { createApp, type Finder } from "../http/app.js";
import { Problem } from "../http/problem.js";
import type { TimedResult } from "../http/timed-search.js";
import type { Operations } from "../operations.js";
import { askPeer } from "./peer.js";

const TIMEOUT_MS = 10_000;
const PROBE_EVERY_MS = 1000;

export interface FrontOptions {
  /** The address of a query node, or of their balancer. */
  api: string;
  searchToken?: string;
  settings: ApiSettings;
  logger: Logger;
}

function parametersOf({ from, to, ...rest }: Partial<SearchRequest>): URLSearchParams {
  const time = (ms?: number) => (ms === undefined ? undefined : new Date(ms).toISOString());
  const given = Object.entries({ ...rest, from: time(from), to: time(to) }).filter(([, value]) => value !== undefined);
  return new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)]));
}

function finderAt({ api, searchToken }: FrontOptions): Finder {
  const ask = <Answer>(path: string, { privileged, ...request }: Partial<SearchRequest>, address?: string) =>
    askPeer<Answer>(api, `${path}?${parametersOf(request)}`, {
      token: privileged ? searchToken : undefined,
      address,
      timeoutMs: TIMEOUT_MS,
    });
  return {
    async search(request, address) {
      const { took_ms: _, ...result } = await ask<TimedResult>("/v1/search", request, address);
      return result;
    },
    suggest: async (q, options) => (await ask<{ suggestions: string[] }>("/v1/suggest", { q, ...options })).suggestions,
  };
}

/** The front holds no admin token, so it can do only what any visitor can. */
function operationsAt({ api }: FrontOptions): Operations {
  const offered: Partial<Operations> = {
    submit: (urls) => askPeer(api, "/v1/urls", { body: { urls }, timeoutMs: TIMEOUT_MS }),
    siteOrigins: async () => [],
  };
  const refuse = () => Promise.reject(new Problem(404, "This is the web tier. Send this request to a query node."));
  return new Proxy(offered as Operations, { get: (own, name: keyof Operations) => own[name] ?? refuse });
}

/** The search and submit pages, with no index and no store: all that they show comes from the search API. */
export async function createFront(options: FrontOptions): Promise<RequestListener> {
  const { api, searchToken, settings, logger } = options;
  let isReady: boolean | undefined;
  async function probe(): Promise<void> {
    const trouble = await askPeer(api, "/readyz", { timeoutMs: TIMEOUT_MS }).then(() => "", messageOf);
    if (trouble && isReady !== false) logger.error(`the search API at ${trouble} (trying again until it works)`);
    if (!trouble && isReady === false) logger.info("the search API: working again");
    isReady = !trouble;
    setTimeout(probe, PROBE_EVERY_MS).unref();
  }
  await probe();
  return createApp({
    finder: finderAt(options),
    operations: operationsAt(options),
    // Only the first page uses it, and shows no restricted story.
    desk: { news: (limit) => askPeer(api, `/v1/news?limit=${limit}`, { timeoutMs: TIMEOUT_MS }) },
    tokens: { admin: [], search: searchToken },
    // The query node records them.
    settings: { ...settings, record_searches: false },
    logger,
    isReady: () => isReady === true,
  });
}
