import { LRUCache } from "lru-cache";
import { messageOf } from "../../platform/errors.js";
import { Output, type Processor } from "../../platform/runner/processor.js";
import { signal } from "../../schemas/records/control.js";
import {
  hasDates,
  LANES,
  LEASE_MS,
  type PageFetched,
  pageFetched,
  type UrlScheduled,
} from "../../schemas/records/crawl.js";
import { crawlChanged, pagesFetched, pagesFetchedUrgent, urlsScheduled } from "../../schemas/topics.js";
import type { Context } from "../../web/scope/context.js";
import { fetchStageOf } from "../../web/scope/pools.js";
import { hostOf } from "../../web/url.js";
import { failed } from "./outcome.js";
import { Abandoned, PoliteClient } from "./polite-client.js";
import { type Errand, Visitor } from "./visitor.js";

/** Pages that arrive this close together share one write. */
const GATHER_MS = 20;
/** For all of a record but its body. */
const HEAD_BYTES = 256 << 10;

/** Two schedulers, or a restart, may hand out one URL twice. */
const answers = (earlier: UrlScheduled, task: UrlScheduled): boolean =>
  earlier.leasedAt >= task.wantedAt &&
  earlier.leasedAt > (task.previous?.visitedAt ?? 0) &&
  earlier.kind === task.kind &&
  hasDates(earlier) === hasDates(task) &&
  earlier.depth <= task.depth &&
  LANES.indexOf(earlier.lane) >= LANES.indexOf(task.lane);

/** Commits a URL as soon as it is queued: if the process dies, the URL's lease brings it back. */
export const fetchFor = (pool: string): Processor<Context> => ({
  name: fetchStageOf(pool),
  reads: [urlsScheduled],
  writes: [pagesFetched, pagesFetchedUrgent, crawlChanged],
  create({ settings, ruleBook }, { writeInBackground, stopping }) {
    const client = new PoliteClient(settings.crawl, stopping);
    const visitor = new Visitor(client, settings.crawl);
    const taken = new LRUCache<string, UrlScheduled>({ max: 60_000, ttl: LEASE_MS * 2 });
    let owns = (_topic: string, _key: string) => true;
    let gathered: Output | undefined;

    function gathering(): Output {
      const output = new Output();
      setTimeout(() => {
        gathered = undefined;
        if (!stopping.aborted) writeInBackground(output);
      }, GATHER_MS);
      return output;
    }

    function publish(page: PageFetched): void {
      if (page.task.lane === "news") writeInBackground(new Output().send(pagesFetchedUrgent, [page]));
      else gathered = (gathered ?? gathering()).send(pagesFetched, [page]);
    }

    async function run(errand: Errand): Promise<void> {
      const { task } = errand;
      try {
        const page = await visitor.visit(errand);
        if (page.body.length + HEAD_BYTES > settings.cluster.kafka.max_message_mb << 20)
          throw new Error("It is too large for a record of cluster.kafka.max_message_mb.");
        publish(page);
      } catch (error) {
        if (!(error instanceof Abandoned)) publish(pageFetched({ task, ...failed(messageOf(error)) }));
        else if (taken.peek(task.url) === task) taken.delete(task.url);
      }
    }

    return {
      async handle(input) {
        const rules = await ruleBook.current();
        for (const task of input.of(urlsScheduled)) {
          if (task.pool !== pool) continue;
          const earlier = taken.get(task.url);
          if (earlier && answers(earlier, task)) continue;
          const ownsHost = () => !stopping.aborted && owns(urlsScheduled.name, hostOf(task.url));
          const isReplaced = () => (taken.peek(task.url) ?? task) !== task;
          taken.set(task.url, task);
          void run({ task, rules, ownsHost, isWanted: () => ownsHost() && !isReplaced() });
        }
        return new Output();
      },
      onAssigned(nowOwns) {
        owns = nowOwns;
        client.reassigned((host) => owns(urlsScheduled.name, host));
        writeInBackground(new Output().send(crawlChanged, signal("leases_lost")));
      },
      stop: () => client.close(),
    };
  },
});

export const fetch = fetchFor("");
