import { MIN_HASHES, PARITY_INTS } from "../../schemas/records/graph.js";
import { NONE, type Page } from "./graph.js";

const PARITY_BITS = PARITY_INTS * 32;

function bitsSet(value: number): number {
  let count = 0;
  for (let left = value; left !== 0; left &= left - 1) count++;
  return count;
}

/** About how many phrases are in one page and not the other. Close for small counts; Infinity past a few hundred. */
export function phrasesApart(sketches: Int32Array, one: Page, other: Page): number {
  if (one.sketchAt === NONE || other.sketchAt === NONE) return Infinity;
  let odd = 0;
  for (let at = 0; at < PARITY_INTS; at++) odd += bitsSet(sketches[one.sketchAt + at] ^ sketches[other.sketchAt + at]);
  // Two phrases that fall on one bit cancel out, and the logarithm makes up for those.
  return odd > PARITY_BITS / 3 ? Infinity : (-PARITY_BITS / 2) * Math.log(1 - (2 * odd) / PARITY_BITS);
}

export const minHash = (sketches: Int32Array, page: Page, bin: number): number =>
  page.sketchAt === NONE ? 0 : sketches[page.sketchAt + PARITY_INTS + bin];

/** Roughly what share of the two pages' phrases is in both, from 0 to 1. */
export function overlap(sketches: Int32Array, one: Page, other: Page): number {
  let [same, filled] = [0, 0];
  for (let bin = 0; bin < MIN_HASHES; bin++) {
    const [own, others] = [minHash(sketches, one, bin), minHash(sketches, other, bin)];
    if (own === 0 && others === 0) continue;
    filled++;
    if (own === others) same++;
  }
  return filled === 0 ? 0 : same / filled;
}
