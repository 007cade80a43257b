import { setTimeout as sleep } from "node:timers/promises";
import { distance } from "../platform/log/log.js";
import { pagesFetched, type Topic } from "../schemas/topics.js";
import type { Context } from "../web/scope/context.js";

const LOOK_EVERY_MS = 50;
const MOST_PAGES_WAITING = 2000;

export async function lagOf(log: Context["log"], stage: string, topics: Topic[]): Promise<number> {
  const names = topics.map(({ name }) => name);
  return distance(await log.committed(stage, names), await log.ends(names));
}

/** Asks again and again, the less often the more it costs to ask. */
export async function waitUntil(isTime: () => Promise<boolean>, signal?: AbortSignal): Promise<void> {
  for (;;) {
    const began = performance.now();
    if (await isTime()) return;
    await sleep(Math.max(LOOK_EVERY_MS, (performance.now() - began) * 10), undefined, { signal });
  }
}

/** Keeps a bulk source of pages from filling the log. */
export const waitForParsers = (log: Context["log"], signal?: AbortSignal): Promise<void> =>
  waitUntil(async () => (await lagOf(log, "parse", [pagesFetched])) < MOST_PAGES_WAITING, signal);
