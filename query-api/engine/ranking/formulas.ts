import { WEIGHTS } from "./weights.js";

/** Link rank counts in doublings from the average page's, and only this many either way. */
const MOST_DOUBLINGS = 6;

/** A word that every page has still tells a little. */
const MOST_SHARE = 0.95;

const clamp = (value: number, low: number, high: number) => Math.min(high, Math.max(low, value || 0));

/** Grows from 0 towards 1, and is halfway at `half`. */
export const saturate = (amount: number, half: number): number => amount / (amount + half);

/** BM25's inverse document frequency. A page with several forms of the word is in `frequency` once for each. */
export function rarity(frequency: number, pages: number): number {
  const share = -Math.expm1(-Math.max(1, Math.floor(frequency)) / (pages + 1));
  return -Math.log(Math.min(share, MOST_SHARE));
}

export function standingFactor(authority: number, trust: number, spam: number): number {
  const doublings = clamp(Math.log2(authority), -MOST_DOUBLINGS, MOST_DOUBLINGS);
  return (
    (1 + WEIGHTS.authority * doublings) *
    (1 + WEIGHTS.trust * clamp(trust, 0, 1)) *
    (1 - WEIGHTS.spam * clamp(spam, 0, 1))
  );
}

/** A little over the most that a standing can be, since standings are rounded when they are stored. */
export const mostStanding = (): number => 1.001 * standingFactor(2 ** MOST_DOUBLINGS, 1, 0);
