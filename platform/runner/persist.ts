import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, Unavailable } from "../errors.js";
import type { Logger } from "../logger.js";

const LONGEST_PAUSE_MS = 2000;
/** An outage's messages vary from try to try, so one that differs from the last is logged no sooner than this. */
const NEW_CAUSE_MS = 60_000;
const DISK_FULL = /ENOSPC|EDQUOT|No space left|quota exceeded|not enough space/i;

/** Retries work until it succeeds. However many callers meet one outage, it is logged once, and so is its end. */
export class Persistence {
  private readonly waiting = new Map<string, { callers: number; message: string; loggedAt: number }>();

  constructor(
    private readonly logger: Logger,
    private readonly stopping: AbortSignal,
  ) {}

  async retry<T>(
    work: () => Promise<T>,
    mayPass = (error: unknown): boolean => error instanceof Unavailable,
  ): Promise<T> {
    let outage: string | undefined;
    try {
      for (let pauseMs = 50; ; pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS)) {
        try {
          return await work();
        } catch (error) {
          if (!mayPass(error) || this.stopping.aborted) throw error;
          outage = this.join(error, outage);
          await sleep(pauseMs, undefined, { signal: this.stopping });
        }
      }
    } finally {
      if (outage !== undefined) this.leave(outage);
    }
  }

  private join(error: unknown, joined: string | undefined): string {
    const cause = messageOf(error);
    const message = DISK_FULL.test(cause) ? `the disk is full: ${cause}` : cause;
    const what = joined ?? message.split(":")[0];
    const outage = this.waiting.get(what) ?? { callers: 0, message: "", loggedAt: Number.NEGATIVE_INFINITY };
    this.waiting.set(what, outage);
    if (joined === undefined) outage.callers++;
    if (message !== outage.message && performance.now() - outage.loggedAt > NEW_CAUSE_MS) {
      this.logger.error(`${message} (nothing is lost; trying again until it works)`);
      Object.assign(outage, { message, loggedAt: performance.now() });
    }
    return what;
  }

  private leave(what: string): void {
    const outage = this.waiting.get(what);
    if (!outage || --outage.callers > 0) return;
    this.waiting.delete(what);
    if (!this.stopping.aborted) this.logger.info(`${what}: working again`);
  }
}
