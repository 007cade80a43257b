import type { PageTable } from "../page-table.js";
import type { Filter } from "../query/filter.js";
import { askedWords, type Plan, type PlannedWord } from "../query/plan.js";
import { EXACT_TOTAL, leadersOf, type Matches } from "./leaders.js";
import type { Scorer } from "./scorer.js";
import { ADMITS, type Tally } from "./tally.js";

/** Pruning walks the candidates several times, which pays only before a list this many times as long. */
const WORTH_PRUNING = 1.5;
/** Of a word's pages, about one in this many has it in a label that counts for much. */
const PAGES_A_LABEL = 64;
/** Testing every page against a filter costs as much as merging lists with this share of the pages. */
const WORTH_FILTERING = 1 / 4;
/** A filter is narrow if the lists are this many times as long as the pages that it lets through are many. */
const NARROW = 32;

export interface Merge {
  plan: Plan;
  filter: Filter;
  scorer: Scorer;
  tally: Tally;
  table: PageTable;
}

/** Pages that seldom reach the best, and so are left out unless the scores then show that they might. */
interface Guess {
  /** Those that lack a word. */
  incomplete?: boolean;
  /** Those that have only the last word, and that in no label or anchor. */
  unlabelled?: boolean;
}

/**
 * Merges postings one word at a time, the rarest first. Once the words still to come cannot lift an unseen page into
 * the best (MaxScore), they are read only for the candidates that are left. Without a depth, every match is returned.
 */
export function match(merge: Merge, depth?: number): Matches {
  const { plan, filter, scorer } = merge;
  if (!filter.isOpen) return run(merge, { only: fewThatPass(merge), atLeast: 0, depth }) as Matches;
  // Each page with a word that is enough alone is a match, so a large total is known before any list is read.
  let atLeast = 0;
  for (const { bit, pages } of plan.excludedWords.length === 0 ? plan.words : [])
    if (pages > atLeast && scorer.matchFactor(bit) > 0) atLeast = pages;
  const mayGuess = depth !== undefined && atLeast > EXACT_TOTAL && plan.manner.prefersComplete;
  const guess = mayGuess && {
    incomplete: scorer.lead > 0 && askedWords(plan).every(({ pages }) => pages >= depth),
    unlabelled: plan.words[plan.words.length - 1].pages > PAGES_A_LABEL * depth,
  };
  return (guess && run(merge, { atLeast, depth }, guess)) || (run(merge, { atLeast, depth }) as Matches);
}

function fewThatPass({ plan, filter, table }: Merge): number[] | undefined {
  // A query of filters alone matches every page that passes them.
  if (plan.needs.length === 0) return filter.slotsUpTo(table.slots);
  const postings = plan.words.reduce((sum, { pages }) => sum + pages, 0);
  return postings > WORTH_FILTERING * table.slots ? filter.slotsUpTo(postings / NARROW) : undefined;
}

interface Bounds {
  /** The only pages that may match. */
  only?: number[];
  /** How many matches are known without counting. */
  atLeast: number;
  depth?: number;
}

/** Undefined if the guess was wrong. */
function run(merge: Merge, { only, atLeast, depth }: Bounds, guess: Guess = {}): Matches | undefined {
  const { plan, scorer, tally } = merge;
  tally.clear();
  for (const list of plan.excludedWords) tally.bar(list, scorer);
  for (const slot of only ?? []) tally.admit(slot, plan.needs.length === 0 ? 1 : 0);
  let admits = only ? ADMITS.none : ADMITS.all;
  let total = atLeast;
  /** No page that the guess left out scores more. */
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
    if (unseen === 0) admits = ADMITS.none;
    else if (admits === ADMITS.all && guess.incomplete && scorer.matchFactor(restMask) < 1) {
      leftOut = unseen;
      admits = ADMITS.none;
    } else if (depth !== undefined && tally.size >= depth && word.pages > WORTH_PRUNING * tally.size) {
      const soFar = leadersOf(merge, total, depth);
      total = soFar.total;
      if (total > EXACT_TOTAL && soFar.threshold > 0 && (admits === ADMITS.none || unseen < soFar.threshold)) {
        admits = ADMITS.none;
        tally.dropBelow(soFar.threshold, scorer, most, restMask);
      }
    }
    if (admits === ADMITS.all && guess.unlabelled && restMask === word.bit) {
      leftOut = scorer.score(word.weight, restMask, scorer.mostStanding);
      admits = ADMITS.labelled;
    }
    tally.addWord(word, scorer, admits);
    restMask &= ~word.bit;
    restWeight -= word.weight;
  }
  const found = leadersOf(merge, total, depth);
  return leftOut > 0 && leftOut >= found.threshold ? undefined : found;
}

/** What each word adds to one page's sum. It uses up the tally. */
export function scoresOfWords({ plan, scorer, tally }: Merge, slot: number): [PlannedWord, number][] {
  return plan.words.map((word) => {
    tally.clear();
    tally.admit(slot, 0);
    tally.addWord(word, scorer, ADMITS.none);
    return [word, tally.sumOf(slot)];
  });
}
