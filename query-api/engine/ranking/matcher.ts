import type { PageTable } from "../page-table.js";
import type { Filter } from "../query/filter.js";
import { askedWords, MAX_WORDS, type Plan, type PlannedWord } from "../query/plan.js";
import { EXACT_TOTAL } from "../types.js";
import { leadersOf, type Matches } from "./leaders.js";
import type { Scorer } from "./scorer.js";
import { Scout } from "./scout.js";
import type { Strengths } from "./strengths.js";
import type { Tally } from "./tally.js";

/** Pruning walks the candidates several times, which pays only before a list this many times as long. */
const WORTH_PRUNING = 1.5;
const LEAST_PRUNED = 100;
/** Testing every page against a filter costs as much as merging lists with this share of the pages. */
const WORTH_FILTERING = 1 / 4;
/** The scout reads the lists of the other words whole, which does not pay past this share of the pages. */
const MOST_SCOUTED = 1 / 3;
/** A filter or a word is narrow if the lists are this many times as long as the pages that it lets through are many. */
const NARROW = 32;

export interface Merge {
  plan: Plan;
  filter: Filter;
  scorer: Scorer;
  tally: Tally;
  table: PageTable;
  strengths: Strengths;
}

/**
 * Chooses the quickest way to the best `depth` matches. Without a depth, every match is scored. With `listsAll`, the
 * result has `all`, and its total is exact.
 */
export function match(asked: Merge, depth: number | undefined, listsAll: boolean): Matches & { all?: Int32Array } {
  const merge = asked.plan.needs.length > 0 && asked.plan.excludedWords.length > 0 ? excludingByTables(asked) : asked;
  const { plan, filter, scorer } = merge;
  const only = filter.isOpen ? undefined : fewThatPass(merge);
  // Each page with a word that is enough alone is a match, so a large total is known before any list is read.
  let atLeast = 0;
  for (const { bit, pages } of filter.isOpen && plan.excludedWords.length === 0 ? plan.words : [])
    if (pages > atLeast && scorer.matchFactor(bit) > 0) atLeast = pages;
  const common = only || depth === undefined ? [] : merge.strengths.commonAmong(plan.words, merge);
  const scouted = postingsOf(plan.words) - postingsOf(common);
  const isScouted = common.length > 0 && scouted <= MOST_SCOUTED * merge.table.slots;
  if (listsAll && !(isScouted && common.every(({ bit }) => scorer.matchFactor(bit) > 0))) {
    const found = run(merge, { only, atLeast });
    return { ...found, all: found.slots.subarray(0, found.count) };
  }
  if (only || depth === undefined) return run(merge, { only, atLeast, depth });

  const rarest = Math.min(...askedWords(plan).map(({ pages }) => pages));
  const mayGuess = !listsAll && atLeast > EXACT_TOTAL && scorer.lead > 0 && rarest >= depth;
  if (mayGuess && (!isScouted || NARROW * rarest < scouted)) {
    const guessed = run(merge, { atLeast, depth }, true);
    if (guessed.leftOut === 0 || guessed.leftOut < guessed.threshold) return guessed;
  }
  if (!isScouted) return run(merge, { atLeast, depth });

  const scout = new Scout(merge, common, { atLeast, depth });
  const all = listsAll ? scout.allMatches() : undefined;
  const left = { only: scout.survivors(), atLeast: all?.length ?? scout.atLeast, depth };
  return { ...run({ ...merge, plan: { ...plan, excludedWords: [] } }, left), all };
}

/** Hands the common words that are excluded over to the filter, so that their lists need not be read. */
function excludingByTables(merge: Merge): Merge {
  const { plan, filter, strengths } = merge;
  const common = strengths.commonAmong(plan.excludedWords, merge).slice(0, Math.max(0, MAX_WORDS - plan.words.length));
  for (const start of common.map((word) => strengths.tableOf(merge, word)))
    filter.require((slot) => strengths.steps[start + slot] === 0);
  return { ...merge, plan: { ...plan, excludedWords: plan.excludedWords.filter((word) => !common.includes(word)) } };
}

const postingsOf = (words: PlannedWord[]) => words.reduce((sum, { pages }) => sum + pages, 0);

function fewThatPass({ plan, filter, table }: Merge): number[] | undefined {
  // A query of filters alone matches every page that passes them.
  if (plan.needs.length === 0) return filter.slotsUpTo(table.slots);
  const postings = postingsOf(plan.words);
  return postings > WORTH_FILTERING * table.slots ? filter.slotsUpTo(postings / NARROW) : undefined;
}

interface Bounds {
  /** The only pages that may match. */
  only?: number[];
  /** How many matches are known without counting. */
  atLeast: number;
  depth?: number;
}

/**
 * Merges postings one word at a time, the rarest first. Once the words still to come cannot lift an unseen page into
 * the best (MaxScore), they are read only for the candidates that are left. With `guesses`, pages that lack a word are
 * left out, and none of those scores more than `leftOut`.
 */
function run(merge: Merge, { only, atLeast, depth }: Bounds, guesses = false): Matches & { leftOut: number } {
  const { plan, scorer, tally } = merge;
  tally.clear();
  tally.bar(plan.excludedWords, scorer);
  for (const slot of only ?? []) tally.admit(slot, plan.needs.length === 0 ? 1 : 0);
  let admits = !only;
  let total = atLeast;
  let leftOut = 0;
  let restMask = 0;
  let restWeight = 0;
  for (const { bit, weight } of plan.words) {
    restMask |= bit;
    restWeight += weight;
  }
  for (const word of plan.words) {
    const most = Math.max(0, restWeight) * scorer.mostStrength;
    const unseen = scorer.score(most, restMask, scorer.mostStanding);
    if (unseen === 0) admits = false;
    else if (admits && guesses && scorer.matchFactor(restMask) < 1) {
      leftOut = unseen;
      admits = false;
    } else if (
      depth !== undefined &&
      tally.size >= Math.max(depth, LEAST_PRUNED) &&
      word.pages > WORTH_PRUNING * tally.size
    ) {
      const soFar = leadersOf(merge, total, depth);
      total = soFar.total;
      if (total > EXACT_TOTAL && soFar.threshold > 0 && (!admits || unseen < soFar.threshold)) {
        admits = false;
        tally.dropBelow(soFar.threshold, scorer, most, restMask);
      }
    }
    tally.addWord(word, scorer, admits);
    restMask &= ~word.bit;
    restWeight -= word.weight;
  }
  return Object.assign(leadersOf(merge, total, depth), { leftOut });
}

/** What each word adds to one page's sum. It uses up the tally. */
export function scoresOfWords({ plan, scorer, tally }: Merge, slot: number): [PlannedWord, number][] {
  return plan.words.map((word) => {
    tally.clear();
    tally.admit(slot, 0);
    tally.addWord(word, scorer, false);
    return [word, tally.sumOf(slot)];
  });
}
