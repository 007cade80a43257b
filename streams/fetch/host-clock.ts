const SLOW_ANSWER_MS = 1000;
const FIRST_BACKOFF_MS = 1000;
const LONGEST_BACKOFF_MS = 10 * 60_000;
const LONGEST_RETRY_AFTER_MS = 24 * 3_600_000;
/** A lone failure is a page's own. This many in a row are the host's. */
const FAILURES_BEFORE_BACKOFF = 5;
/** A rate limit is mostly by the minute, and doubling pauses take two to outlast that. */
const PATIENCE_MS = { anyPause: 10_000, rateLimit: 130_000 };

export interface Answer {
  verdict: "fine" | "limited" | "throttled" | "unreachable";
  tookMs: number;
  retryAfterMs?: number;
}

/** When one host may next be asked. Times are on a clock that never jumps. */
export class HostClock {
  /** The host asked to be left alone until then, or has stopped answering. */
  pausedUntil = 0;
  private lastActiveAt: number;
  private backoffMs = 0;
  private typicalMs = 0;
  private failures = 0;
  private limitedSince?: number;

  /** Whoever had the host before `since` may have asked it something just then. */
  constructor(since: number) {
    this.lastActiveAt = since;
  }

  nextAt(delayMs: number): number {
    const gapMs = Math.max(delayMs, this.backoffMs, this.typicalMs - SLOW_ANSWER_MS);
    return Math.max(this.pausedUntil, this.lastActiveAt + gapMs);
  }

  /** Whether to sit the pause out. If not, the URLs go back to the crawl list with a later date. */
  isWorthWaiting(now: number): boolean {
    const patienceEnds = (this.limitedSince ?? Number.NEGATIVE_INFINITY) + PATIENCE_MS.rateLimit;
    return this.pausedUntil <= Math.max(now + PATIENCE_MS.anyPause, patienceEnds);
  }

  began(now: number): void {
    this.lastActiveAt = now;
  }

  /** The gap counts from an answer too, since only then is it sure that the request has reached the server. */
  ended(now: number, { verdict, tookMs, retryAfterMs }: Answer): void {
    this.lastActiveAt = now;
    this.failures = verdict === "unreachable" ? this.failures + 1 : 0;
    if (verdict === "limited") this.limitedSince ??= now;
    if (verdict === "fine") {
      if (now >= this.pausedUntil) this.limitedSince = undefined;
      this.typicalMs += (tookMs - this.typicalMs) / 4;
      this.backoffMs = this.backoffMs < 10 ? 0 : this.backoffMs / 2;
    } else if (verdict !== "unreachable" || this.failures >= FAILURES_BEFORE_BACKOFF) {
      // Requests that were already in flight tell of the same trouble, and must not double the wait again.
      if (now >= this.pausedUntil) {
        this.backoffMs = Math.min(
          LONGEST_BACKOFF_MS,
          Math.max(FIRST_BACKOFF_MS, this.backoffMs * (verdict === "unreachable" ? 6 : 2)),
        );
      }
      const pauseMs = Math.max(this.backoffMs, Math.min(retryAfterMs ?? 0, LONGEST_RETRY_AFTER_MS));
      this.pausedUntil = Math.max(this.pausedUntil, now + pauseMs);
    }
  }
}

/** `Retry-After` is a number of seconds or a date. */
export function retryAfterMsOf(header: string | undefined): number | undefined {
  if (header === undefined) return undefined;
  const waitMs = /^\s*\d+\s*$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(waitMs) ? undefined : Math.min(Math.max(0, waitMs), LONGEST_RETRY_AFTER_MS);
}
