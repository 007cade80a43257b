import { availableParallelism } from "node:os";
import PQueue from "p-queue";
import { Piscina } from "piscina";
import { pack } from "../../platform/packed.js";
import type { Settings } from "../../schemas/settings/settings.js";
import { MAX_CONVERSION_MS } from "../../text/reading/limits.js";
import type { Chunk, Parsed, ParseThreadData } from "./worker.js";

/** Longer than a conversion may take, since that gives the clearer reason. */
const DEADLINE_MS = MAX_CONVERSION_MS * 1.5;
const WATCH_EVERY_MS = 1000;
const IDLE_MS = { bulk: 10_000, express: 600_000 };
/** The gaps between the batches of a crawl are shorter than this. */
const FULL_FOR_MS = 3000;
const HEAP = { maxOldGenerationSizeMb: 1024, maxYoungGenerationSizeMb: 24 };

type Threads = Piscina<Chunk, Parsed>;

/** The parse threads. A chunk that takes too long or too much memory costs its thread, and nothing else. */
export class ParsePool {
  private static shared?: { pool: ParsePool; users: number };
  private readonly threads: Threads;
  /** For the fast lane while the bulk has the others. It runs only for some minutes after it was needed. */
  private readonly express: Threads;
  private urgentAt = Number.NEGATIVE_INFINITY;
  private fullAt = Number.NEGATIVE_INFINITY;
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

  private threadsFor(urgent: boolean): Threads {
    const now = performance.now();
    if (urgent) this.urgentAt = now;
    if (this.queues.bulk.pending >= this.threads.maxThreads) this.fullAt = now;
    if (now - this.fullAt > FULL_FOR_MS) return this.threads;
    if (urgent) return this.express;
    // A thread takes most of a second to start, which the next story should not have to wait for.
    if (now - this.urgentAt < IDLE_MS.express && this.express.threads.length + this.express.queueSize === 0)
      this.express.run({ pages: pack([]), sources: [] }).catch(() => {});
    return this.threads;
  }

  parse(chunk: Chunk, { urgent, stopping }: { urgent: boolean; stopping: AbortSignal }): Promise<Parsed> {
    const run = async () => {
      stopping.throwIfAborted();
      const cutShort = new AbortController();
      const abort = () => cutShort.abort();
      const { buffer } = chunk.pages.bytes;
      let ranMs = 0;
      // A buffer is emptied when a thread takes it. The wait until then is no fault of this chunk's.
      const watch = setInterval(() => {
        if (buffer.byteLength === 0) ranMs += WATCH_EVERY_MS;
        if (ranMs > DEADLINE_MS) abort();
      }, WATCH_EVERY_MS);
      stopping.addEventListener("abort", abort);
      try {
        return await this.threadsFor(urgent).run(chunk, { signal: cutShort.signal, transferList: [buffer] });
      } finally {
        clearInterval(watch);
        stopping.removeEventListener("abort", abort);
      }
    };
    return this.queues[urgent ? "urgent" : "bulk"].add(run, { throwOnTimeout: true });
  }
}
