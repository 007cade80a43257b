import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 1000;

/**
 * Shares one reading of a store between callers, so that strangers cannot load the store through it.
 * Gives undefined if the store fails or is slow.
 */
export function recent<T>(maxAgeMs: number, read: () => Promise<T>): () => Promise<T | undefined> {
  let reading: Promise<T | undefined>;
  let expiresAt = 0;
  return () => {
    if (performance.now() < expiresAt) return reading;
    expiresAt = Number.POSITIVE_INFINITY;
    const answer = (async () => read())().catch(() => undefined);
    reading = Promise.race([answer, sleep(PATIENCE_MS, undefined, { ref: false })]);
    answer.then(() => {
      reading = answer;
      expiresAt = performance.now() + maxAgeMs;
    });
    return reading;
  };
}
