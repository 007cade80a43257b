import { availableParallelism } from "node:os";
import type { Found, SearchRequest } from "../engine/types.js";
import type { SearchThreadData } from "./search-thread.js";
import { Spare } from "./spare.js";

/** Searches in a row with no rest between them: after a few, others are waiting; after many, that is no accident. */
const UNRESTED = { toShare: 2, toStart: 100 };
/** Enough that a thread is not left idle while this one is busy with requests and searches of its own. */
const IN_HAND = 8;
const UNUSED_MS = 60_000;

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
  search(request: SearchRequest): Promise<Found | undefined> | undefined {
    const { idleTime } = performance.nodeTiming;
    this.unrested = idleTime === this.idleTime ? this.unrested + 1 : 0;
    this.idleTime = idleTime;
    if (this.unrested < UNRESTED.toShare) return undefined;
    let spare: Spare | undefined;
    for (const each of this.spares) if (each.isOpen && each.inHand < (spare?.inHand ?? IN_HAND)) spare = each;
    if (spare) this.retirement.refresh();
    else if (this.unrested % UNRESTED.toStart === 0 && this.spares.size < this.most) this.start();
    return spare?.search(request);
  }

  async refresh(): Promise<void> {
    await Promise.all([...this.spares].map((spare) => spare.refresh().catch(() => this.retire(spare))));
  }

  async close(): Promise<void> {
    await Promise.all([...this.spares].map((spare) => this.retire(spare)));
  }

  private start(): void {
    this.spares.add(new Spare(this.data));
    this.retirement.refresh();
    void this.refresh();
  }

  private async retire(spare: Spare): Promise<void> {
    if (this.spares.delete(spare)) await spare.close();
  }
}
