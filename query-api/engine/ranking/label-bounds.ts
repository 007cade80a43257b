import type { PlannedWord } from "../query/plan.js";
import type { Keyed } from "./best.js";
import type { Merge } from "./matcher.js";

/** A word that fewer pages have is quick enough to score in all of them. */
const LEAST_PAGES = 1000;
/** A look at a posting's label is about this much cheaper than scoring the posting. */
const CHEAPER = 10;
/** A word with less than this share of the weight is given its most everywhere, unread. */
const SLIGHT = 0.1;

/** Some pages, keyed by the most that each can score, and the most that any other page can. */
export interface Bounds extends Keyed {
  others: number;
}

const sumOf = (words: PlannedWord[], value: (word: PlannedWord) => number) =>
  words.reduce((sum, word) => sum + value(word), 0);

/**
 * Where common words decide a search, its best pages have them in labels or anchors, which are quick to look through.
 * Undefined where that would not pay.
 */
export function boundsByLabels({ plan, filter, scorer, tally }: Merge, depth: number): Bounds | undefined {
  const common = plan.words.filter(({ pages }) => pages >= depth);
  const rarest = Math.min(...common.map(({ pages }) => pages));
  if (!plan.manner.prefersComplete || rarest < LEAST_PAGES) return undefined;
  const allWeight = sumOf(common, ({ weight }) => weight);
  const read = common.filter(({ weight }) => weight >= SLIGHT * allWeight);
  if (sumOf(read, ({ pages }) => pages) > CHEAPER * rarest) return undefined;

  const granted = sumOf(common, (word) => word.weight * (read.includes(word) ? 1 : scorer.mostStrength));
  const mask = sumOf(common, ({ bit }) => bit);
  tally.clear();
  for (const word of plan.words) {
    const isRare = !common.includes(word);
    if (isRare || read.includes(word)) tally.addMost(word, isRare, scorer, filter);
  }
  return { ...tally.bounded(scorer, granted, mask), others: scorer.score(granted, mask, scorer.mostStanding) };
}
