import { type Answer, HostClock } from "./host-clock.js";

export interface Ticket {
  /** Higher goes first; equals go in their order. */
  priority: number;
  delayMs: number;
  perHost: number;
  /** Asked when its turn comes, so that a request nobody needs any more spends none of the host's time. */
  isWanted(): boolean;
}

export type Turn = { done(answer: Answer): void } | { pausedForMs: number } | "unwanted";

/** Every request to one host passes through its gate, one turn at a time. */
export class HostGate {
  private readonly clock: HostClock;
  private readonly waiting: { ticket: Ticket; resolve(turn: Turn): void }[][] = [];
  private inFlight = 0;
  private timer?: NodeJS.Timeout;

  constructor(since: number) {
    this.clock = new HostClock(since);
  }

  turn(ticket: Ticket): Promise<Turn> {
    return new Promise((resolve) => {
      this.waiting[ticket.priority] ??= [];
      this.waiting[ticket.priority].push({ ticket, resolve });
      this.advance();
    });
  }

  /** True once it holds nothing that a new gate would not know. */
  isSpent(now: number, longestDelayMs: number): boolean {
    return (
      this.inFlight === 0 && !this.waiting.some((lane) => lane.length > 0) && this.clock.nextAt(longestDelayMs) < now
    );
  }

  /** Another process may have had the host until now. */
  takeOver(now: number): void {
    this.clock.began(now);
    this.advance();
  }

  private advance(): void {
    clearTimeout(this.timer);
    for (;;) {
      const lane = this.waiting.findLast((some) => some?.length > 0);
      if (!lane) return;
      const turn = this.turnFor(lane[0].ticket);
      if (!turn) return;
      lane.shift()?.resolve(turn);
    }
  }

  private turnFor(ticket: Ticket): Turn | undefined {
    if (!ticket.isWanted()) return "unwanted";
    const now = performance.now();
    if (!this.clock.isWorthWaiting(now)) return { pausedForMs: this.clock.pausedUntil - now };
    if (this.inFlight >= ticket.perHost) return undefined;
    // A request that is not answered yet may have reached the server late, so the next keeps twice the distance.
    const waitMs = this.clock.nextAt(ticket.delayMs * (this.inFlight > 0 ? 2 : 1)) - now;
    if (waitMs > 0) {
      this.timer = setTimeout(() => this.advance(), Math.ceil(waitMs));
      return undefined;
    }
    this.inFlight++;
    this.clock.began(now);
    return {
      done: (answer) => {
        this.inFlight--;
        this.clock.ended(performance.now(), answer);
        this.advance();
      },
    };
  }
}
