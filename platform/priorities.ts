import { existsSync, readdirSync } from "node:fs";
import { constants, getPriority, setPriority } from "node:os";

const OWN_THREADS = "/proc/self/task";

/** Lowers the priority of a thread, by default this one, and of those that it starts. Only Linux has one for each. */
export function giveWay(steps: number, thread = 0): void {
  if (process.platform !== "linux") return;
  try {
    setPriority(thread, Math.min(constants.priority.PRIORITY_LOW, getPriority(thread) + steps));
  } catch {
    // The thread has ended, or a sandbox forbids this. All works without it.
  }
}

/** For the start: the only other threads are then Node's own, which compile, collect garbage and run ClickHouse. */
export function putOtherThreadsBehind(steps: number): void {
  const threads = existsSync(OWN_THREADS) ? readdirSync(OWN_THREADS).map(Number) : [];
  for (const thread of threads) if (thread !== process.pid) giveWay(steps, thread);
}
