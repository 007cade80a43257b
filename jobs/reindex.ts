import { urlRanges } from "../platform/clickhouse/ranges.js";
import { sql } from "../platform/clickhouse/sql.js";
import { Output, type Processor } from "../platform/runner/processor.js";
import { pageFetched, type StoredPage, taskFor } from "../schemas/records/crawl.js";
import { pagesFetched, reindexSteps } from "../schemas/topics.js";
import type { Context } from "../web/scope/context.js";
import { waitForParsers } from "./pacing.js";

const PAGES_A_STEP = 500;

/** Sends the repository through parsing again. Each step asks for the next, so a restart carries on where it was. */
export const reindex: Processor<Context> = {
  name: "reindex",
  reads: [reindexSteps],
  writes: [pagesFetched, reindexSteps],
  isJob: true,
  create: ({ database, log }, { stopping }) => ({
    async handle(input) {
      const [afterUrl] = input
        .of(reindexSteps)
        .map((step) => step.afterUrl)
        .sort();
      await waitForParsers(log, stopping);
      const { value: step } = await urlRanges(database, sql`freshet.repository`, {
        size: PAGES_A_STEP,
        afterUrl,
      }).next();
      if (!step) return new Output();
      const rows = await database.rows<StoredPage & { body64: string }>(sql`
        SELECT * EXCEPT (body), base64Encode(body) AS body64 FROM freshet.repository FINAL
        WHERE ${step.range} AND outcome IN ('content', 'redirect')`);
      const pages = rows.map(({ url, version, depth, body64, ...page }) =>
        pageFetched({
          ...page,
          // Just newer than what it replaces, and so older than any later visit.
          task: taskFor({ url, depth, leasedAt: version + 1 }),
          origin: "reindex",
          body: Buffer.from(body64, "base64"),
        }),
      );
      return new Output().send(pagesFetched, pages).send(reindexSteps, [{ afterUrl: step.lastUrl }]);
    },
  }),
};
