import { LRUCache } from "lru-cache";

/** Lets each key do something a few times at once, and after that once in every `everyMs`. */
export class Allowance {
  /** When each key's allowance is whole again. */
  private readonly wholeAt = new LRUCache<string, number>({ max: 50_000 });

  constructor(
    private readonly atOnce: number,
    readonly everyMs: number,
  ) {}

  spend(key: string): boolean {
    const now = performance.now();
    const wholeAt = Math.max(now, this.wholeAt.get(key) ?? 0) + this.everyMs;
    if (wholeAt - now > this.atOnce * this.everyMs) return false;
    this.wholeAt.set(key, wholeAt);
    return true;
  }

  refill(key: string): void {
    this.wholeAt.delete(key);
  }
}
