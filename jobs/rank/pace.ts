import { setImmediate } from "node:timers/promises";

const SLICE_MS = 8;
const STEPS_PER_LOOK = 16;

/** Runs long loops in slices, so that the rest of the thread keeps working, and ends them when the pass is aborted. */
export class Pace {
  private restedAt = performance.now();

  constructor(private readonly signal: AbortSignal) {}

  /** Calls `step` with 0, 1, 2… for as long as `goesOn` holds. */
  async while(goesOn: (at: number) => boolean, step: (at: number) => void): Promise<void> {
    this.signal.throwIfAborted();
    for (let at = 0; goesOn(at); at++) {
      step(at);
      if (at % STEPS_PER_LOOK === 0 && performance.now() - this.restedAt > SLICE_MS) await this.rest();
    }
  }

  times(count: number, step: (at: number) => void): Promise<void> {
    return this.while((at) => at < count, step);
  }

  each<T>(items: ArrayLike<T>, step: (item: T) => void): Promise<void> {
    return this.times(items.length, (at) => step(items[at]));
  }

  private async rest(): Promise<void> {
    await setImmediate();
    this.signal.throwIfAborted();
    this.restedAt = performance.now();
  }
}
