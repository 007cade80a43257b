import { sql } from "../platform/clickhouse/sql.js";
import { distance } from "../platform/log/log.js";
import { Output, type Processor } from "../platform/runner/processor.js";
import { signal } from "../schemas/records/control.js";
import { graphChanged, pagesAnchors, pagesFetched, pagesLinks, ranksUpdated, type Topic } from "../schemas/topics.js";
import type { Context } from "../web/scope/context.js";
import { isAnyDue } from "../web/scope/due.js";
import { lagOf, waitUntil } from "./pacing.js";
import { createGraphRanker } from "./rank/rank-graph.js";

/** While pages are still coming in, a pass would soon be out of date, so passes get a small share of the time. */
const BUSY_REST = { factor: 50, leastMs: 10_000 };
/** So do they under a steady trickle of changes, although the first few are ranked at once. */
const TRICKLE_REST = { step: 0.5, most: 10 };
/** What a process that has made no pass yet expects one to take. */
const MS_A_PAGE = 0.03;

/** Runs the pass over the link graph whenever the graph has changed. */
export const rank: Processor<Context> = {
  name: "rank",
  reads: [graphChanged],
  writes: [pagesAnchors, ranksUpdated, graphChanged],
  isJob: true,
  create({ database, log, ruleBook }, { write, writeInBackground, stopping }) {
    const ranker = createGraphRanker(database);
    let last = { endedAt: performance.now(), tookMs: 0 };
    let covered = {};
    let restFactor = 0;
    let assignments = 0;

    const lags = async (stage: string, topics: Topic[]) => (await lagOf(log, stage, topics)) > 0;
    const isBusy = async () =>
      (await lags("parse", [pagesFetched])) ||
      (await lags("links", [pagesLinks])) ||
      ((await log.liveGroups("fetch")).length > 0 &&
        (await isAnyDue(database, await ruleBook.current(), sql`kind = 0`)));

    async function expectedMs(): Promise<number> {
      const [{ pages }] = await database.rows<{ pages: number }>(sql`SELECT count() AS pages FROM freshet.page_links`);
      return pages * MS_A_PAGE;
    }

    return {
      async handle(input) {
        // Signals that came while the last pass was waiting to start are answered already.
        if (distance(covered, input.next) === 0) return new Output();
        const isTrickle = performance.now() - last.endedAt < last.tookMs * TRICKLE_REST.most;
        restFactor = isTrickle ? Math.min(TRICKLE_REST.most, restFactor + TRICKLE_REST.step) : 0;
        const busyRestMs = Math.max(BUSY_REST.leastMs, (last.tookMs || (await expectedMs())) * BUSY_REST.factor);
        await waitUntil(async () => {
          const restedMs = performance.now() - last.endedAt;
          if (restedMs < last.tookMs * restFactor) return false;
          return restedMs > busyRestMs || !(await isBusy());
        }, stopping);
        // A pass publishes what differs from the stored standings, so the last one's must be stored.
        await waitUntil(async () => !(await lags("standings", [pagesAnchors, ranksUpdated])), stopping);
        const began = performance.now();
        const covering = await log.ends([graphChanged.name]);
        const { sources } = await ruleBook.current();
        await ranker.rank({
          trustedScopes: sources.filter(({ trusted, scope }) => trusted && scope).map(({ scope }) => scope),
          publish: ({ anchors, ranks }) => write(new Output().send(pagesAnchors, anchors).send(ranksUpdated, ranks)),
          signal: stopping,
        });
        covered = covering;
        last = { endedAt: performance.now(), tookMs: performance.now() - began };
        return new Output();
      },
      // A process that was frozen may have finished an old pass after its successor's, which one more puts right.
      onAssigned() {
        if (++assignments > 1) writeInBackground(new Output().send(graphChanged, signal()));
      },
    };
  },
};
