import { WEIGHTS } from "./weights.js";

/** Link rank counts in doublings from the average page's, and only this many either way. */
const MOST_DOUBLINGS = 6;

const clamp = (value: number, low: number, high: number) => Math.min(high, Math.max(low, value || 0));

/** Grows from 0 towards 1, and is halfway at `half`. */
export const saturate = (amount: number, half: number): number => amount / (amount + half);

/** BM25's inverse document frequency. */
export const rarity = (pagesWithWord: number, pages: number): number =>
  Math.log(1 + (Math.max(0, pages - pagesWithWord) + 0.5) / (pagesWithWord + 0.5));

/** How well a page has a word, given the word's weight in its text, its labels and its anchors. */
export function strength(text: number, label: number, anchor: number, relativeLength: number): number {
  const dilution = 1 - WEIGHTS.lengthEffect + WEIGHTS.lengthEffect * relativeLength;
  let sum = saturate(text, WEIGHTS.saturation * dilution);
  if (label > 0) sum += WEIGHTS.label * saturate(label, WEIGHTS.labelSaturation);
  if (anchor > 0) sum += WEIGHTS.anchor * saturate(anchor, WEIGHTS.anchorSaturation);
  return sum;
}

export const mostStrength = (): number => 1 + WEIGHTS.label + WEIGHTS.anchor;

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
