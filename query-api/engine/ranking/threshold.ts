import { withRoom } from "../storage/bytes.js";
import type { Scorer } from "./scorer.js";

/** Covers rounding, since a bound is summed in another order than a score. */
const SLACK = 1 + 1e-9;

/** The highest scores so far, as a binary heap with the lowest of them first. Thresholds take turns with it. */
let highest = new Float64Array(0);

/** What a page must score to be among the best, or near enough to be let in for its site's sake. */
export class Threshold {
  value = 0;

  /** With a depth of 0 it never rises. */
  constructor(
    private readonly scorer: Scorer,
    private readonly depth: number,
  ) {
    highest = withRoom(highest, depth).fill(0, 0, depth);
  }

  /** Some page scores at least this. */
  note(score: number): void {
    const { depth } = this;
    const heap = highest;
    if (depth === 0 || score <= heap[0]) return;
    let at = 0;
    for (let child = 1; child < depth; child = 2 * at + 1) {
      if (child + 1 < depth && heap[child + 1] < heap[child]) child++;
      if (heap[child] >= score) break;
      heap[at] = heap[child];
      at = child;
    }
    heap[at] = score;
    this.value = this.scorer.nearly(heap[0]) / SLACK;
  }
}
