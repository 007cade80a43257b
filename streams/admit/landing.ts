import type { UrlsFound } from "../../schemas/records/crawl.js";
import type { Source } from "../../schemas/tables.js";
import type { CrawlRules } from "../../web/scope/crawl-rules.js";
import { UNREVIEWED } from "../../web/scope/rule-book.js";
import { scopeOf } from "../../web/url.js";

/**
 * A source that redirects before it has ever given a page has moved, and its scope goes with it. Parsing marks such
 * a redirect by depth 0. A later one, to a login or maintenance page, must not shrink a site. A redirect from a
 * source to itself says that it is back at its own URL.
 */
export function followSourceRedirect(redirect: UrlsFound, rules: CrawlRules): Source | undefined {
  const [landing] = redirect.urls;
  const isBack = landing === redirect.foundOn;
  const source = isBack ? rules.source(landing) : rules.sourceAt(redirect.foundOn);
  if (!source || redirect.depth > 0 || landing === source.landing) return;
  if (!isBack && source.landing !== redirect.foundOn) return;
  const scope = source.kind === "site" ? scopeOf(landing) : "";
  return { ...source, landing, scope, rulesHash: UNREVIEWED, version: source.version + 1 };
}
