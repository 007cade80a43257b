import { askedWords, type PlannedWord } from "../query/plan.js";
import type { Keyed } from "./best.js";
import type { Merge } from "./matcher.js";

/** A word that fewer pages have is quick enough to score in all of them. */
const LEAST_PAGES = 1000;
/** A look at a posting's label is about this much cheaper than scoring the posting. */
const CHEAPER = 10;
/** A word with less than this share of the weight is given its most everywhere, unread. */
const SLIGHT = 0.1;

/** The pages that have a word in a label or an anchor, keyed by the most that each can score. */
export interface Bounds extends Keyed {
  /** All pages that may score this much, of these and the others. Undefined where they are too many to be of use. */
  reaching(score: number): number[] | undefined;
}

const sumOf = (words: PlannedWord[], value: (word: PlannedWord) => number) =>
  words.reduce((sum, word) => sum + value(word), 0);

/**
 * Where common words decide a search, its best pages have them in labels or anchors, which are quick to look through.
 * Undefined where that would not pay.
 */
export function boundsByLabels({ plan, filter, scorer, tally, table }: Merge, depth: number): Bounds | undefined {
  const common = askedWords(plan).filter(({ pages }) => pages >= depth);
  const rarest = Math.min(...common.map(({ pages }) => pages));
  if (!plan.manner.prefersComplete || rarest < LEAST_PAGES) return undefined;
  const allWeight = sumOf(common, ({ weight }) => weight);
  const read = common.filter(({ weight }) => weight >= SLIGHT * allWeight);
  if (sumOf(read, ({ pages }) => pages) > CHEAPER * rarest) return undefined;

  const granted = sumOf(common, (word) => word.weight * (read.includes(word) ? 1 : scorer.mostStrength));
  const mask = sumOf(common, ({ bit }) => bit);
  tally.clear();
  for (const word of plan.words) {
    if (read.includes(word)) tally.addMostOfLabels(word, scorer, filter);
    else if (!common.includes(word)) tally.addWord(word, scorer, filter);
  }
  const { slots, keys } = tally.bounded(scorer, granted, mask);

  function reaching(score: number): number[] | undefined {
    const found: number[] = [];
    for (let at = 0; at < slots.length; at++) if (keys[at] >= score) found.push(slots[at]);
    // Any other page has only its text and its standing.
    const lead = scorer.score(granted, mask, 0);
    const least = (score - lead) / (scorer.score(granted, mask, 1) - lead);
    const { factor } = table;
    const end = least > scorer.mostStanding ? 0 : table.slots;
    for (let slot = 0; slot < end && found.length < rarest; slot++) if (factor[slot] >= least) found.push(slot);
    return found.length < rarest ? found : undefined;
  }
  return { slots, keys, reaching };
}
