import type { Output } from "../../platform/runner/processor.js";
import { type PageFetched, urlsFoundBy } from "../../schemas/records/crawl.js";
import { pagesLinks, pagesTokens, urlsFound } from "../../schemas/topics.js";
import { removedTokens, unindexedLinks } from "./page-records.js";
import type { Finding } from "./visit-record.js";

/** Each hop is a URL of its own, so scope, robots.txt, politeness and the address guard hold for every one. */
export function redirect(page: PageFetched, target: string, output: Output): Finding {
  const { url, kind, lane, depth, hops, sameness, sponsors, wantedAt, dates, previous } = page.task;
  // Depth 0 lets a source's scope move with it, which only the server's own redirect of a new source may do.
  const movesSource = page.outcome === "redirect" && !previous?.changedAt;
  const found = urlsFoundBy({
    via: "redirect",
    urls: [target],
    foundOn: url,
    ...{ kind, sameness, sponsors, dates, hops: hops + 1, depth: movesSource ? depth : Math.max(depth, 1) },
    ...((lane === "submitted" || lane === "news") && { lane, wantedAt: [wantedAt] }),
  });
  output
    .send(urlsFound, [found])
    .send(pagesTokens, [removedTokens(page)])
    .send(pagesLinks, [{ ...unindexedLinks(page), redirectTo: target }]);
  return { status: "redirected", reason: `It redirects to ${target}`, redirectTo: target };
}
