import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, Unavailable } from "../errors.js";
import type { Logger } from "../logger.js";

const LONGEST_PAUSE_MS = 2000;
const DISK_FULL = /ENOSPC|EDQUOT|No space left|quota exceeded|not enough space/i;

/** Retries work until it succeeds. However many callers meet one outage, it is logged once, and so is its end. */
export class Persistence {
  private readonly waiting = new Map<string, number>();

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
          outage ??= this.join(error);
          await sleep(pauseMs, undefined, { signal: this.stopping });
        }
      }
    } finally {
      if (outage !== undefined) this.leave(outage);
    }
  }

  private join(error: unknown): string {
    const cause = messageOf(error);
    const message = DISK_FULL.test(cause) ? `the disk is full: ${cause}` : cause;
    const [what] = message.split(":");
    const others = this.waiting.get(what) ?? 0;
    if (others === 0) this.logger.error(`${message} (nothing is lost; trying again until it works)`);
    this.waiting.set(what, others + 1);
    return what;
  }

  private leave(what: string): void {
    const others = (this.waiting.get(what) ?? 1) - 1;
    if (others > 0) this.waiting.set(what, others);
    else if (this.waiting.delete(what) && !this.stopping.aborted) this.logger.info(`${what}: working again`);
  }
}
