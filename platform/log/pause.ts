import { setTimeout as sleep } from "node:timers/promises";
import type { Reader } from "./log.js";

const ASK_AGAIN_MS = 100;

/** Waits, but no longer than until the signal is aborted. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  if (ms > 0) await sleep(ms, undefined, { signal }).catch(() => {});
}

/** Waits for as long as the reader wants, which may change meanwhile. */
export async function rest({ restMs = () => 0 }: Reader, signal: AbortSignal): Promise<void> {
  const began = performance.now();
  for (let left = restMs(); left > 0 && !signal.aborted; left = restMs() - (performance.now() - began))
    await pause(Math.min(left, ASK_AGAIN_MS), signal);
}
