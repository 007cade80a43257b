import { availableParallelism } from "node:os";
import { startThread } from "../../platform/threads.js";
import type { SearchRequest, SearchResult, SearchScope } from "../engine/types.js";
import type { SearchService, SearchThreadData } from "./search-thread.js";

/** Searches in a row with no rest between them: after a few, others are waiting; after many, that is no accident. */
const UNRESTED = { toShare: 2, toStart: 100 };
/** Enough that a thread is not left idle while this one is busy with a search of its own. */
const IN_HAND = 4;
const UNUSED_MS = 60_000;

type Spare = ReturnType<typeof startThread<SearchService>> & { inHand: number; isOpen: boolean };

/**
 * More threads on the same index, for as long as one is not enough. A lone search is quicker where it arrives, and a
 * node that is never busy never pays their memory.
 */
export class SpareSearchers {
  private readonly spares = new Set<Spare>();
  private readonly most: number;
  private readonly retirement = setTimeout(() => this.close(), UNUSED_MS).unref();
  private idleTime = -1;
  private unrested = 0;

  constructor(private readonly data: SearchThreadData) {
    this.most = (data.settings.threads ?? Math.min(availableParallelism(), 16)) - 1;
  }

  /** Undefined where the caller should search by itself. Failing that way too shows it what is wrong. */
  search(request: SearchRequest, scope?: SearchScope): Promise<SearchResult | undefined> | undefined {
    const { idleTime } = performance.nodeTiming;
    this.unrested = idleTime === this.idleTime ? this.unrested + 1 : 0;
    this.idleTime = idleTime;
    if (this.unrested < UNRESTED.toShare) return undefined;
    let spare: Spare | undefined;
    for (const each of this.spares) if (each.isOpen && each.inHand < (spare?.inHand ?? IN_HAND)) spare = each;
    if (spare) return this.handOver(spare, JSON.stringify(scope ? [request, scope] : [request]));
    if (this.unrested % UNRESTED.toStart === 0 && this.spares.size < this.most) void this.start();
  }

  async refresh(): Promise<void> {
    await Promise.all([...this.spares].map((spare) => spare.service.refresh().catch(() => this.retire(spare))));
  }

  async close(): Promise<void> {
    await Promise.all([...this.spares].map((spare) => this.retire(spare)));
  }

  private async handOver(spare: Spare, json: string): Promise<SearchResult | undefined> {
    spare.inHand++;
    this.retirement.refresh();
    try {
      return JSON.parse(await spare.service.search(json));
    } catch {
      return undefined;
    } finally {
      spare.inHand--;
    }
  }

  private async start(): Promise<void> {
    const thread = startThread<SearchService>(new URL("./search-thread.js", import.meta.url), {
      workerData: this.data,
    });
    const spare = { ...thread, inHand: 0, isOpen: false };
    this.spares.add(spare);
    this.retirement.refresh();
    await this.refresh();
    spare.isOpen = true;
  }

  /** Calls are answered in order, so none is left waiting. */
  private async retire(spare: Spare): Promise<void> {
    if (!this.spares.delete(spare)) return;
    await spare.service.close().catch(() => {});
    await spare.terminate();
  }
}
