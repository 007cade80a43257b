import { setTimeout as sleep } from "node:timers/promises";
import type { Status } from "../../query-api/operations.js";
import { counted } from "./text.js";

const LINE_EVERY_MS = 5000;
const BAR_WIDTH = 24;

export const secondsSince = (began: number): string => `${((performance.now() - began) / 1000).toFixed(1)} s`;

/** A bar that redraws itself on a terminal; elsewhere, a plain line now and then. */
class Progress {
  private readonly began = performance.now();
  private lastLineAt = this.began;

  show({ urls, urls_queued, pages_indexed }: Status): void {
    const text = `${counted(pages_indexed, "page")} indexed, ${urls_queued.toLocaleString("en")} queued, ${secondsSince(this.began)}`;
    if (process.stderr.isTTY) {
      const known = Object.values(urls).reduce((sum, count) => sum + count, 0);
      const filled = Math.floor((BAR_WIDTH * (known - urls_queued)) / Math.max(1, known));
      const line = `${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)} ${text}`;
      process.stderr.write(`\r${line.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`);
    } else if (performance.now() - this.lastLineAt >= LINE_EVERY_MS) {
      this.lastLineAt = performance.now();
      process.stderr.write(`${text}\n`);
    }
  }

  clear(): void {
    if (process.stderr.isTTY) process.stderr.write("\r\x1b[K");
  }
}

/** Shows progress until all work is done, and gives the last status. */
export async function watchUntilIdle(status: () => Promise<Status>): Promise<Status> {
  const progress = new Progress();
  for (;;) {
    const now = await status();
    if (now.idle) {
      progress.clear();
      return now;
    }
    progress.show(now);
    await sleep(100);
  }
}
