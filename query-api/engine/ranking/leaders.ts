import { DOUBLES, FACTOR, INTEGERS, MASK, SUM } from "../cells.js";
import { withRoom } from "../storage/bytes.js";
import type { Keyed } from "./best.js";
import type { Merge } from "./matcher.js";

/** Matches are counted exactly up to here. */
export const EXACT_TOTAL = 1000;
/** Covers rounding, since a bound is summed in another order than a score. */
const SLACK = 1 + 1e-9;

/** In no order, keyed by score. Pages that score less than `threshold` may be left out. */
export interface Matches extends Keyed {
  /** A lower bound past `EXACT_TOTAL`. */
  total: number;
  /** What a page must score to be among the best, or near enough to be let in for its site's sake. */
  threshold: number;
}

// Searches are synchronous, and share these.
let slots = new Int32Array(0);
let keys = new Float64Array(0);
/** The highest scores so far, as a binary heap with the lowest of them first. */
let highest = new Float64Array(0);

function replaceLowest(score: number, depth: number): void {
  const heap = highest;
  let at = 0;
  for (let child = 1; child < depth; child = 2 * at + 1) {
    if (child + 1 < depth && heap[child + 1] < heap[child]) child++;
    if (heap[child] >= score) break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = score;
}

/**
 * The candidates that match by the words added so far: all of them or, given a depth, those that come near so many of
 * the best. `atLeast` is how many matches are known without counting. It is valid until the next call.
 */
export function leadersOf({ tally, scorer, filter, table }: Merge, atLeast: number, depth = 0): Matches {
  const { candidates, size } = tally;
  const { doubles, integers } = table.cells;
  const { mostPreference } = filter;
  slots = withRoom(slots, size);
  keys = withRoom(keys, size);
  highest = withRoom(highest, depth).fill(0, 0, depth);
  const countsUpTo = atLeast > EXACT_TOTAL ? 0 : EXACT_TOTAL + 1;
  let kept = 0;
  let total = 0;
  let threshold = 0;
  for (let at = 0; at < size; at++) {
    const slot = candidates[at];
    const sum = doubles[DOUBLES * slot + SUM];
    const mask = integers[INTEGERS * slot + MASK];
    const most = scorer.score(sum, mask, doubles[DOUBLES * slot + FACTOR] * mostPreference);
    if ((most < threshold && total >= countsUpTo) || most === 0 || !filter.passes(slot)) continue;
    total++;
    const score = scorer.score(sum, mask, scorer.standing(slot));
    if (score < threshold) continue;
    slots[kept] = slot;
    keys[kept++] = score;
    if (depth === 0 || score <= highest[0]) continue;
    replaceLowest(score, depth);
    threshold = scorer.nearly(highest[0]) / SLACK;
  }
  // What was counted past that depends on the order of the files.
  if (depth > 0) total = Math.min(total, EXACT_TOTAL + 1);
  return { slots, keys, count: kept, total: Math.max(atLeast, total), threshold };
}
