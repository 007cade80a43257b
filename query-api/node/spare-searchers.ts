import { availableParallelism } from "node:os";
import type { Found, SearchRequest } from "../engine/types.js";
import type { SearchThreadData } from "./search-thread.js";
import { Spare } from "./spare.js";

/** Searches that came together with another, with no rest between: after many, that is no accident. */
const CROWDED_TO_START = 100;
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
  private turn = -1;
  private crowded = 0;

  constructor(private readonly data: SearchThreadData) {
    this.most = (data.settings.threads ?? Math.min(availableParallelism(), 16)) - 1;
  }

  /** Undefined where the caller should search by itself. Failing that way too shows it what is wrong. */
  search(request: SearchRequest): Promise<Found | undefined> | undefined {
    if (!this.isCrowded()) return undefined;
    let spare: Spare | undefined;
    for (const each of this.spares) if (each.isOpen && each.inHand < (spare?.inHand ?? IN_HAND)) spare = each;
    if (spare) this.retirement.refresh();
    else if (this.crowded % CROWDED_TO_START === 0 && this.spares.size < this.most) this.start();
    return spare?.search(request);
  }

  async refresh(): Promise<void> {
    await Promise.all([...this.spares].map((spare) => spare.refresh().catch(() => this.retire(spare))));
  }

  async close(): Promise<void> {
    await Promise.all([...this.spares].map((spare) => this.retire(spare)));
  }

  /** One quick client leaves no rest either, but never has two searches under way. */
  private isCrowded(): boolean {
    const { idleTime, uvMetricsInfo } = performance.nodeTiming;
    let hasCompany = uvMetricsInfo.loopCount === this.turn;
    for (const spare of this.spares) hasCompany ||= spare.isAwaited;
    if (hasCompany) this.crowded++;
    else if (idleTime !== this.idleTime) this.crowded = 0;
    this.idleTime = idleTime;
    this.turn = uvMetricsInfo.loopCount;
    return this.crowded > 0;
  }

  private start(): void {
    this.crowded++;
    this.spares.add(new Spare(this.data));
    this.retirement.refresh();
    void this.refresh();
  }

  private async retire(spare: Spare): Promise<void> {
    if (this.spares.delete(spare)) await spare.close();
  }
}
