import { availableParallelism } from "node:os";
import PQueue from "p-queue";
import { Piscina, queueOptionsSymbol, type TaskQueue } from "piscina";
import type { Settings } from "../../schemas/settings/settings.js";
import type { Chunk, Parsed } from "./worker.js";

const DEADLINE_MS = 60_000;
const IDLE_THREAD_MS = 60_000;
const HEAP = { maxOldGenerationSizeMb: 1024, maxYoungGenerationSizeMb: 24 };

type Task = Parameters<TaskQueue["push"]>[0];

/** Chunks that wait for a thread, the urgent ones first. It holds only a few. */
class Lanes implements TaskQueue {
  private tasks: Task[] = [];

  get size(): number {
    return this.tasks.length;
  }

  push(task: Task): void {
    const isUrgent = (each: Task) => Number((each[queueOptionsSymbol] as { urgent: boolean }).urgent);
    this.tasks = [...this.tasks, task].sort((a, b) => isUrgent(b) - isUrgent(a));
  }

  shift(): Task | null {
    return this.tasks.shift() ?? null;
  }

  remove(task: Task): void {
    this.tasks = this.tasks.filter((other) => other !== task);
  }
}

/** The parse threads. A chunk that takes too long or too much memory costs its thread, and nothing else. */
export class ParsePool {
  private static shared?: { pool: ParsePool; users: number };
  private readonly threads: Piscina<Chunk, Parsed>;
  private readonly queues: Record<"bulk" | "urgent", PQueue>;

  /** The bulk and the fast lane share one pool, in which the fast lane goes first. */
  static borrow(settings: Settings): { pool: ParsePool; giveBack(): Promise<void> } {
    ParsePool.shared ??= { pool: new ParsePool(settings), users: 0 };
    const shared = ParsePool.shared;
    shared.users++;
    return {
      pool: shared.pool,
      async giveBack() {
        if (--shared.users > 0) return;
        ParsePool.shared = undefined;
        await shared.pool.threads.destroy();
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
    this.threads = new Piscina({
      filename: new URL("./worker.js", import.meta.url).href,
      workerData: { crawl, sites, news },
      taskQueue: new Lanes(),
      minThreads: 1,
      maxThreads,
      idleTimeout: IDLE_THREAD_MS,
      resourceLimits: HEAP,
    });
  }

  parse(chunk: Chunk, { urgent, stopping }: { urgent: boolean; stopping: AbortSignal }): Promise<Parsed> {
    const run = async () => {
      stopping.throwIfAborted();
      const cutShort = new AbortController();
      const abort = () => cutShort.abort();
      const deadline = setTimeout(abort, DEADLINE_MS);
      stopping.addEventListener("abort", abort);
      try {
        return await this.threads.run(Object.assign(chunk, { [queueOptionsSymbol]: { urgent } }), {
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
