import { tryLater } from "./problem.js";

/** For this long after the thread had nothing to do, work starts at once, which is cheaper. */
const DIRECT_MS = 5;
const LEAST_SLICE_MS = 1;
const LONGEST_INTAKE_MS = 10;
/** A connection that one turn accepts is read only in the next. */
const QUIET_TURNS = 2;
/** A queue this short is a pause, not overload: refusing it would help nobody. */
const SHORT_QUEUE = 16;

export const tooBusy = () => tryLater(503, "Freshet has more requests than it can answer. Try again shortly.");

interface Waiting {
  start(): void;
  refuse(problem: unknown): void;
  since: number;
  startedBefore: number;
}

/**
 * A search holds the thread, so under overload requests would wait unseen in the kernel, and Node accepts only one
 * connection for each turn of its loop. This takes them in first, to wait where they can be counted and refused.
 */
export class WorkQueue {
  private readonly waiting: Waiting[] = [];
  /** How many may wait. It has no bound until some have waited too long, which shows what the thread can do. */
  private room = Number.POSITIVE_INFINITY;
  private isWorking = false;
  private started = 0;
  private quietTurns = 0;
  private intakeSince = 0;
  private idleTime = -1;
  private freeAt = 0;

  constructor(private readonly maxWaitMs: number) {}

  run(work: () => unknown): unknown {
    const { idleTime } = performance.nodeTiming;
    const since = performance.now();
    if (idleTime !== this.idleTime) this.freeAt = since;
    this.idleTime = idleTime;
    if (!this.isWorking && since - this.freeAt < DIRECT_MS) return work();

    this.quietTurns = 0;
    if (this.waiting.length >= this.room) throw tooBusy();
    if (!this.isWorking) this.takeIn(since);
    return new Promise((resolve, refuse) => {
      const start = () => resolve(work());
      this.waiting.push({ start, refuse, since, startedBefore: this.started });
    });
  }

  private takeIn(since: number): void {
    this.isWorking = true;
    this.intakeSince = since;
    this.quietTurns = 0;
    setImmediate(this.turn);
  }

  private readonly turn = async () => {
    let now = performance.now();
    const intakeMs = now - this.intakeSince;
    if (this.quietTurns++ < QUIET_TURNS && intakeMs < LONGEST_INTAKE_MS) return void setImmediate(this.turn);

    // Answering gets at least as much time as taking in and refusing did.
    const until = now + Math.max(LEAST_SLICE_MS, intakeMs);
    for (; now < until && this.waiting.length > 0; now = performance.now()) {
      this.startNext(now);
      // Lets its answer go out before the next begins.
      await new Promise((resolve) => process.nextTick(resolve));
    }
    if (this.waiting.length > 0) return this.takeIn(now);
    this.isWorking = false;
    this.freeAt = now;
    this.room = Number.POSITIVE_INFINITY;
  };

  private startNext(now: number): void {
    const { start, refuse, since, startedBefore } = this.waiting.shift() as Waiting;
    try {
      if (now - since > this.maxWaitMs && this.waiting.length >= SHORT_QUEUE) {
        this.room = Math.max(SHORT_QUEUE, (this.started - startedBefore) / 2);
        throw tooBusy();
      }
      this.started++;
      start();
    } catch (error) {
      refuse(error);
    }
  }
}
