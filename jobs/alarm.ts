import { type Lent, Output } from "../platform/runner/processor.js";
import { type Signal, signal } from "../schemas/records/control.js";
import type { Topic } from "../schemas/topics.js";

const SHORTEST_MS = 10;

/** Wakes a job through its topic. Setting it again replaces the time before. */
export function createAlarm(topic: Topic<Signal>, longestMs: number, { stopping, writeInBackground }: Lent) {
  let timer: NodeJS.Timeout | undefined;
  const ring = () => void (stopping.aborted || writeInBackground(new Output().send(topic, signal("clock"))));
  return {
    ring,
    ringIn(ms: number): void {
      clearTimeout(timer);
      timer = setTimeout(ring, Math.min(longestMs, Math.max(SHORTEST_MS, ms)));
    },
    stop: () => clearTimeout(timer),
  };
}
