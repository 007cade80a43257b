import { batchesOf } from "../../platform/batches.js";
import { pack, unpack } from "../../platform/packed.js";
import { Output, type Processor } from "../../platform/runner/processor.js";
import { PageFetched, UrlScheduled } from "../../schemas/records/crawl.js";
import {
  newsHinted,
  newsListed,
  newsRealtime,
  pagesLinks,
  pagesTokens,
  pagesTokensUrgent,
  type Topic,
  urlsFound,
  urlsVisited,
} from "../../schemas/topics.js";
import type { Context } from "../../web/scope/context.js";
import type { CrawlRules } from "../../web/scope/crawl-rules.js";
import { ParsePool } from "./pool.js";
import type { Parsed } from "./worker.js";

/** About 20 ms of work. */
const CHUNK = { bytes: 96 << 10, pages: 64 };
const WRITES: readonly Topic[] = [
  pagesTokens,
  pagesLinks,
  urlsFound,
  urlsVisited,
  newsListed,
  newsHinted,
  newsRealtime,
];

const chunksOf = (pages: Buffer[]) => [...batchesOf(pages, CHUNK.bytes, ({ length }) => length, CHUNK.pages)];

/** Reads fetched pages, sitemaps and feeds on worker threads. */
export const parseStage = (name: string, reads: Topic<PageFetched>, urgent: boolean): Processor<Context> => ({
  name,
  reads: [reads],
  writes: urgent ? [...WRITES, pagesTokensUrgent] : WRITES,
  maxBytes: 1 << 20,
  create({ settings, ruleBook }, { roomIn, stopping }) {
    const { pool, giveBack } = ParsePool.borrow(settings);

    async function parse(pages: Buffer[], rules: CrawlRules): Promise<Parsed[]> {
      // The task comes first in the record, so the body need not be read.
      const sources = rules.sourcesBearingOn(pages.map((page) => UrlScheduled.type.decode(page).value));
      try {
        return [await pool.parse({ pages: pack(pages), sources }, { urgent, stopping })];
      } catch (error) {
        const page = PageFetched.decode(pages[0]);
        if (stopping.aborted || (pages.length === 1 && page.outcome !== "content")) throw error;
        if (pages.length > 1) return (await Promise.all(pages.map((one) => parse([one], rules)))).flat();
        const reason = "Reading it took more time or memory than one page may.";
        return parse([PageFetched.encode({ ...page, outcome: "failed", reason, body: Buffer.alloc(0) })], rules);
      }
    }

    return {
      async handle(input) {
        if (!urgent) await roomIn(pagesTokens);
        const rules = await ruleBook.current();
        const results = await Promise.all(chunksOf(input.encoded(reads)).map((pages) => parse(pages, rules)));
        const output = new Output();
        for (const { heads, values } of results.flat()) {
          unpack(values).forEach((avro, at) => {
            output.sendEncoded(WRITES.find((topic) => topic.name === heads[at].topic) as Topic, heads[at].key, avro);
            if (urgent && heads[at].topic === pagesTokens.name)
              output.sendEncoded(pagesTokensUrgent, heads[at].key, avro);
          });
        }
        return output;
      },
      stop: giveBack,
    };
  },
});
