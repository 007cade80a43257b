import { DOUBLES, FACTOR, INTEGERS, MASK, SUM } from "../cells.js";
import { withRoom } from "../storage/bytes.js";
import { EXACT_TOTAL } from "../types.js";
import type { Keyed } from "./best.js";
import type { Merge } from "./matcher.js";
import { Threshold } from "./threshold.js";

/** How many matches must be counted, when so many are known without that. */
export const countsUpTo = (atLeast: number): number => (atLeast > EXACT_TOTAL ? 0 : EXACT_TOTAL + 1);

/** What was counted past the exact total depends on the order of the files, and so is not told. */
export const totalOf = (atLeast: number, counted: number): number =>
  Math.max(atLeast, Math.min(counted, EXACT_TOTAL + 1));

/** In no order, keyed by score. Pages that score less than `threshold` may be left out. */
export interface Matches extends Keyed {
  /** A lower bound past `EXACT_TOTAL`. */
  total: number;
  threshold: number;
}

// Searches are synchronous, and share these.
let slots = new Int32Array(0);
let keys = new Float64Array(0);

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
  const threshold = new Threshold(scorer, depth);
  const counted = countsUpTo(atLeast);
  let kept = 0;
  let total = 0;
  for (let at = 0; at < size; at++) {
    tally.lookAhead(at);
    const slot = candidates[at];
    const sum = doubles[DOUBLES * slot + SUM];
    const mask = integers[INTEGERS * slot + MASK];
    const most = scorer.score(sum, mask, doubles[DOUBLES * slot + FACTOR] * mostPreference);
    if ((most < threshold.value && total >= counted) || most === 0 || !filter.passes(slot)) continue;
    total++;
    const score = scorer.score(sum, mask, scorer.standing(slot));
    if (score < threshold.value) continue;
    slots[kept] = slot;
    keys[kept++] = score;
    threshold.note(score);
  }
  total = depth > 0 ? totalOf(atLeast, total) : Math.max(atLeast, total);
  return { slots, keys, count: kept, total, threshold: threshold.value };
}
