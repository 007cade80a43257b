import type { PageTable } from "../page-table.js";
import type { Filter } from "../query/filter.js";
import { askedWords, type Plan, type PlannedWord } from "../query/plan.js";
import { best, type Keyed } from "./best.js";
import { boundsByLabels } from "./label-bounds.js";
import type { Scorer } from "./scorer.js";
import { bestSlots } from "./sifting.js";
import type { Tally } from "./tally.js";

/** Matches are counted exactly up to here. */
export const EXACT_TOTAL = 1000;

/** Pruning walks the candidates several times, which pays only before a list this many times as long. */
const WORTH_PRUNING = 1.5;
const TRIED_A_RESULT = 4;
/** Covers rounding, since a bound is summed in another order than a score. */
const SLACK = 1 + 1e-9;

/** In no order, keyed by score. Where the merge was told a depth, pages that cannot come near it may be left out. */
export interface Matches extends Keyed {
  total: number;
}

export interface Merge {
  plan: Plan;
  filter: Filter;
  scorer: Scorer;
  tally: Tally;
  table: PageTable;
}

/** Which pages are let in: those that match, only those with every word, or only some that are named. */
type Admission = "all" | "complete" | ArrayLike<number>;

/**
 * Merges postings one word at a time, the rarest first. Once the words still to come cannot lift an unseen page into
 * the best (MaxScore), they are read only for the candidates that are left. Without a depth, every match is returned.
 */
export function match(merge: Merge, depth?: number): Matches {
  const { plan, filter, scorer } = merge;
  const isPlain = filter.isOpen && plan.excludedWords.length === 0;
  // Each page with a word that is enough alone is a match, so a large total is known before any list is read.
  let atLeast = 0;
  for (const { bit, pages } of isPlain ? plan.words : [])
    if (scorer.matchFactor(bit) > 0) atLeast = Math.max(atLeast, pages);
  // A guess leaves out pages that seldom reach the best. If the scores do not bear it out, the merge runs again.
  const mayGuess = depth !== undefined && atLeast > EXACT_TOTAL;
  const guessed = mayGuess && (amongLabelled(merge, atLeast, depth) ?? amongComplete(merge, atLeast, depth));
  return guessed || (run(merge, "all", atLeast, depth) as Matches);
}

function amongComplete(merge: Merge, atLeast: number, depth: number): Matches | undefined {
  const isLikely = merge.scorer.lead > 0 && askedWords(merge.plan).every(({ pages }) => pages >= depth);
  return isLikely ? run(merge, "complete", atLeast, depth) : undefined;
}

function amongLabelled(merge: Merge, atLeast: number, depth: number): Matches | undefined {
  const bounds = boundsByLabels(merge, depth);
  if (!bounds) return undefined;
  const likeliest = run(merge, bestSlots(bounds, merge.table.id, TRIED_A_RESULT * depth), atLeast, depth) as Matches;
  const promising = bounds.reaching(thresholdOf(likeliest, merge, depth));
  return promising && run(merge, promising, atLeast, depth);
}

function run(merge: Merge, admission: Admission, atLeast: number, depth?: number): Matches | undefined {
  const { plan, filter, scorer, tally } = merge;
  const only = typeof admission === "string" ? filter.only : admission;
  begin(merge, only);
  let total = atLeast;
  let admitting = !only;
  /** No page that the guess left out scores more. */
  let leftOut = 0;
  let restMask = plan.words.reduce((mask, { bit }) => mask | bit, 0);
  let restWeight = plan.words.reduce((sum, { weight }) => sum + weight, 0);
  for (const word of plan.words) {
    const most = Math.max(0, restWeight) * scorer.mostStrength;
    const unseen = scorer.score(most, restMask, scorer.mostStanding);
    if (unseen === 0) admitting = false;
    else if (admitting && admission === "complete" && scorer.matchFactor(restMask) < 1) {
      leftOut = unseen;
      admitting = false;
    } else if (depth !== undefined && tally.size >= depth && word.pages > WORTH_PRUNING * tally.size) {
      const soFar = tally.scored(scorer);
      total = Math.max(total, soFar.slots.length);
      const threshold = total > EXACT_TOTAL ? thresholdOf(soFar, merge, depth) : 0;
      if (threshold > 0 && (!admitting || unseen < threshold)) {
        admitting = false;
        tally.dropBelow(threshold, scorer, most, restMask);
      }
    }
    tally.addWord(word, scorer, admitting ? filter : undefined);
    restMask &= ~word.bit;
    restWeight -= word.weight;
  }
  const found = tally.scored(scorer);
  if (leftOut > 0 && leftOut >= thresholdOf(found, merge, depth as number)) return undefined;
  return { slots: found.slots, keys: found.keys, total: Math.max(total, found.slots.length) };
}

function begin({ plan, filter, tally, table }: Merge, only?: ArrayLike<number>): void {
  tally.clear();
  for (const list of plan.excludedWords) tally.bar(list);
  // A query of filters alone matches every page that passes them.
  const sum = plan.needs.length === 0 ? 1 : 0;
  if (only) for (let at = 0; at < only.length; at++) tally.meet(only[at], filter, sum);
  else if (sum > 0 && !filter.isOpen) for (let slot = 0; slot < table.slots; slot++) tally.meet(slot, filter, sum);
}

/** What a page must score to be among the best, or near enough to be let in for its site's sake. */
function thresholdOf(found: Keyed, { scorer, table }: Merge, depth: number): number {
  if (found.slots.length < depth) return 0;
  return scorer.nearly(found.keys[best(found, table.id, depth)[depth - 1]]) / SLACK;
}

/** What each word adds to one page's sum. It uses up the tally. */
export function scoresOfWords({ plan, filter, scorer, tally }: Merge, slot: number): [PlannedWord, number][] {
  return plan.words.map((word) => {
    tally.clear();
    tally.meet(slot, filter);
    tally.addWord(word, scorer);
    return [word, tally.sumOf(slot)];
  });
}
