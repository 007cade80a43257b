import { type Input, Output, type Processor } from "../../platform/runner/processor.js";
import { signal } from "../../schemas/records/control.js";
import { OPERATOR, type UrlSubmitted, type UrlsFound, urlsFoundBy } from "../../schemas/records/crawl.js";
import { knownUrlsTable, sourcesTable } from "../../schemas/tables.js";
import {
  crawlChanged,
  pagesFetched,
  reindexSteps,
  urlsFound,
  urlsSubmitted,
  urlsUrgent,
} from "../../schemas/topics.js";
import type { Context } from "../../web/scope/context.js";
import type { CrawlRules } from "../../web/scope/crawl-rules.js";
import { UNREVIEWED } from "../../web/scope/rule-book.js";
import { parseUserUrl } from "../../web/url.js";
import { Admission } from "./admission.js";
import { followSourceRedirect } from "./landing.js";
import { Memory } from "./memory.js";
import { review } from "./review.js";

/** More than this at once is a bulk load, which waits for the scheduler so that it cannot flood a fetcher. */
const MOST_URGENT = 200;

function asFound({ url: text, anonymous }: UrlSubmitted, rules: CrawlRules, now: number): UrlsFound {
  const url = parseUserUrl(text);
  const found = urlsFoundBy({ via: "source", urls: [url], foundOn: "", foundAt: now, depth: 1 });
  if (anonymous) return found;
  return { ...found, lane: "submitted", sponsors: rules.siteOf(url) ? [] : [OPERATOR], wantedAt: [now] };
}

/** Decides which URLs enter the crawl list. */
export const admit: Processor<Context> = {
  name: "admit",
  reads: [urlsSubmitted, urlsFound],
  writes: [urlsUrgent, crawlChanged, reindexSteps, pagesFetched],
  tables: [knownUrlsTable, sourcesTable],
  maxBytes: 2 << 20,
  rest: { factor: 5, maxMs: 200, swampedMs: 1500 },
  create(context, { write }) {
    const { ruleBook } = context;
    let memory: Memory | undefined;

    async function handle(input: Input): Promise<Output> {
      const found = input.of(urlsFound);
      const toReview = found.flatMap(({ via, urls }) => (via === "review" ? urls : []));
      let rules = await ruleBook.current();
      for (const redirect of found.filter(({ via }) => via === "redirect")) {
        const moved = followSourceRedirect(redirect, rules);
        if (!moved) continue;
        await write(new Output().insert(sourcesTable, [moved]));
        rules = await ruleBook.current();
      }
      toReview.push(...rules.sources.filter(({ rulesHash }) => rulesHash === UNREVIEWED).map(({ url }) => url));
      if (toReview.length > 0) for await (const output of review(context, toReview)) await write(output);
      if (memory?.rules !== rules) memory = new Memory(rules);

      const admission = new Admission(memory);
      const now = Date.now();
      for (const one of input.readable(urlsSubmitted, (sent) => asFound(sent, rules, now))) admission.add(one);
      for (const some of found) if (some.via !== "review") admission.add(some);
      const { rows, urgent } = admission;
      return new Output()
        .insert(knownUrlsTable, rows)
        .send(urlsUrgent, urgent.news.length > 0 ? [{ urls: urgent.news }] : [])
        .send(
          urlsUrgent,
          urgent.submitted.length > 0 && urgent.submitted.length <= MOST_URGENT ? [{ urls: urgent.submitted }] : [],
        )
        .send(crawlChanged, rows.length > 0 ? signal() : [])
        .afterwards(() => admission.remember());
    }

    return { handle };
  },
};
