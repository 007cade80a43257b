import type { AppContext } from "./context.js";
import { recent } from "./recent.js";

/** Tells whether a page at an origin may read search results: it is a crawled site's, or the settings name it. */
export function createOriginCheck({ operations, settings }: AppContext): (origin: string) => Promise<boolean> {
  const named = new Set(settings.origins.map((origin) => URL.parse(origin)?.origin ?? origin));
  let crawled = new Set<string>();
  const refresh = recent(2000, async () => {
    crawled = new Set(await operations.siteOrigins());
  });
  return async (origin) => {
    if (named.has("*") || named.has(origin)) return true;
    const refreshed = refresh();
    if (!crawled.has(origin)) await refreshed;
    return crawled.has(origin);
  };
}
