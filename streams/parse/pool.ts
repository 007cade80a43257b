import { availableParallelism } from "node:os";
import PQueue from "p-queue";
import { Piscina } from "piscina";
import type { Settings } from "../../schemas/settings/settings.js";
import type { Chunk, Parsed, ParseThreadData } from "./worker.js";

const DEADLINE_MS = 60_000;
const IDLE_MS = { bulk: 60_000, express: 600_000 };
const HEAP = { maxOldGenerationSizeMb: 1024, maxYoungGenerationSizeMb: 24 };

type Threads = Piscina<Chunk, Parsed>;

/** The parse threads. A chunk that takes too long or too much memory costs its thread, and nothing else. */
export class ParsePool {
  private static shared?: { pool: ParsePool; users: number };
  private readonly threads: Threads;
  /** For the fast lane while the bulk has the others. It runs only for some minutes after it was needed. */
  private readonly express: Threads;
  private readonly queues: Record<"bulk" | "urgent", PQueue>;

  /** The bulk and the fast lane share one pool. */
  static borrow(settings: Settings): { pool: ParsePool; giveBack(): Promise<void> } {
    ParsePool.shared ??= { pool: new ParsePool(settings), users: 0 };
    const shared = ParsePool.shared;
    shared.users++;
    return {
      pool: shared.pool,
      async giveBack() {
        if (--shared.users > 0) return;
        ParsePool.shared = undefined;
        await Promise.all([shared.pool.threads.destroy(), shared.pool.express.destroy()]);
      },
    };
  }

  private constructor({ crawl, sites, news }: Settings) {
    const maxThreads = crawl.parse_threads ?? Math.min(availableParallelism(), 8);
    // One chunk waits beside each running one, so that no thread idles while the main one is busy.
    this.queues = {
      bulk: new PQueue({ concurrency: maxThreads * 2 }),
      urgent: new PQueue({ concurrency: maxThreads }),
    };
    const common = { filename: new URL("./worker.js", import.meta.url).href, resourceLimits: HEAP };
    const dataFor = (isBulk: boolean): ParseThreadData => ({ crawl, sites, news, isBulk });
    this.threads = new Piscina({
      ...common,
      workerData: dataFor(true),
      minThreads: 1,
      maxThreads,
      idleTimeout: IDLE_MS.bulk,
    });
    this.express = new Piscina({
      ...common,
      workerData: dataFor(false),
      minThreads: 0,
      maxThreads: 1,
      idleTimeout: IDLE_MS.express,
    });
  }

  parse(chunk: Chunk, { urgent, stopping }: { urgent: boolean; stopping: AbortSignal }): Promise<Parsed> {
    const run = async () => {
      stopping.throwIfAborted();
      const cutShort = new AbortController();
      const abort = () => cutShort.abort();
      const deadline = setTimeout(abort, DEADLINE_MS);
      stopping.addEventListener("abort", abort);
      const threads = urgent && this.queues.bulk.pending >= this.threads.maxThreads ? this.express : this.threads;
      try {
        return await threads.run(chunk, {
          signal: cutShort.signal,
          transferList: [chunk.pages.bytes.buffer],
        });
      } finally {
        clearTimeout(deadline);
        stopping.removeEventListener("abort", abort);
      }
    };
    return this.queues[urgent ? "urgent" : "bulk"].add(run, { throwOnTimeout: true });
  }
}
