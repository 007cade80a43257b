import type { PageTable } from "../page-table.js";
import type { Filter } from "../query/filter.js";
import { MAX_WORDS, type Plan, type PlannedWord } from "../query/plan.js";
import type { List } from "../query/vocabulary.js";
import { withRoom } from "../storage/bytes.js";
import { END, type PostingsCursor } from "../storage/postings.js";
import { best, type Keyed } from "./best.js";
import type { Scorer } from "./scorer.js";
import { Selection } from "./selection.js";

/** Matches are counted exactly up to here. */
export const EXACT_TOTAL = 1000;

/** A slot's state is 0 until a search meets it, and then one of these, with a bit for each word that it has. */
const CANDIDATE = 1 << MAX_WORDS;
const BARRED = -1;
/** Skipping through a list beats reading it once it is this many times as long as the candidates are many. */
const SKIP_RATIO = 8;
/** Pruning walks the candidates several times, which pays only before a list this many times as long. */
const WORTH_PRUNING = 1.5;
/** Covers rounding, since a bound is summed in another order than a score. */
const SLACK = 1 + 1e-9;

/** In no order, keyed by score. Where the merge was told a depth, pages that cannot be that high may be left out. */
export interface Matches extends Keyed {
  total: number;
}

/** Where a list's label weights go among a slot's four `weights`. */
const labelsOf = ({ segment }: List) => (segment.kind === "anchors" ? 3 : 2);

/**
 * Merges postings one word at a time, the rarest first, into arrays by slot. A page's forms of a word and its anchors
 * lie in different lists and segments, and meet here. Once the words still to come cannot lift an unseen page into the
 * best (MaxScore), they are read only for the candidates that are left, by skipping.
 */
export class Matcher {
  /** For each slot, valid until the next search: its words as a mask, and the sum of their scores. */
  private states = new Int32Array(0);
  private sums = new Float64Array(0);
  /** The current word's text, label and anchor weight for each slot. */
  private weights = new Int32Array(0);
  private touched = new Int32Array(0);
  private touchedCount = 0;
  private candidates = new Int32Array(0);
  private candidateCount = 0;
  /** The candidates' scores, as `scoreCandidates` left them. */
  private scores = new Float64Array(0);
  private holders = new Int32Array(0);
  private holderCount = 0;
  private selection?: Selection;

  constructor(private readonly table: PageTable) {}

  maskOf = (slot: number): number => this.states[slot] & ~CANDIDATE;
  wordsScoreOf = (slot: number): number => this.sums[slot];

  /** Without a depth, every match is returned. */
  match(plan: Plan, filter: Filter, scorer: Scorer, depth?: number): Matches {
    this.reset();
    for (const list of plan.excludedWords) this.bar(list);
    if (plan.needs.length === 0) this.admitEveryPage(filter);
    else for (const slot of filter.only ?? []) if (this.states[slot] === 0) this.meet(slot, filter.passes(slot));

    let total = 0;
    let admitting = !filter.only;
    for (const [at, word] of plan.words.entries()) {
      const rest = plan.words.slice(at);
      const restMask = rest.reduce((mask, { bit }) => mask | bit, 0);
      if (scorer.matchFactor(restMask) === 0 || restMask === 0) admitting = false;
      if (depth !== undefined && word.pages > WORTH_PRUNING * this.candidateCount && this.candidateCount >= depth) {
        total = Math.max(total, this.countAtLeast(plan, filter, scorer));
        if (total > EXACT_TOTAL && this.prune(rest, restMask, scorer, depth, admitting)) admitting = false;
      }
      for (const list of word.lists) {
        if (admitting || list.entry.rows < SKIP_RATIO * this.candidateCount)
          this.read(list, scorer.weightOf(list), admitting ? filter : undefined);
        else this.skipThrough(list, scorer.weightOf(list));
      }
      this.scoreHolders(word, scorer);
    }
    return { ...this.scoreCandidates(scorer, true), total: Math.max(total, this.candidateCount) };
  }

  /** What one word adds to one page's sum. */
  wordScore(word: PlannedWord, slot: number, scorer: Scorer): number {
    const selection = new Selection(this.table.catalog, [slot]);
    for (const list of word.lists)
      selection.merge(list, (_, posting) => this.add(slot, scorer.weightOf(list), labelsOf(list), posting));
    const held = this.holderCount > 0;
    this.holderCount = 0;
    return held ? this.takeScore(word, slot, scorer) : 0;
  }

  private reset(): void {
    // A search that met a damaged file may have left a word half read.
    if (this.holderCount > 0) this.weights.fill(0);
    for (let at = 0; at < this.touchedCount; at++) this.states[this.touched[at]] = 0;
    this.touchedCount = this.candidateCount = this.holderCount = 0;
    this.selection = undefined;
    const { slots } = this.table;
    this.states = withRoom(this.states, slots);
    this.sums = withRoom(this.sums, slots);
    this.weights = withRoom(this.weights, 4 * slots);
    this.touched = withRoom(this.touched, slots);
    this.candidates = withRoom(this.candidates, slots);
    this.scores = withRoom(this.scores, slots);
    this.holders = withRoom(this.holders, slots);
  }

  private meet(slot: number, passes: boolean): void {
    this.touched[this.touchedCount++] = slot;
    this.states[slot] = passes ? CANDIDATE : BARRED;
    this.sums[slot] = 0;
    if (passes) this.candidates[this.candidateCount++] = slot;
  }

  private bar({ segment, entry }: List): void {
    const cursor = segment.cursor(entry);
    for (let row = cursor.next(); row !== END; row = cursor.next()) {
      const slot = segment.slots[row];
      if (slot >= 0 && this.states[slot] === 0) this.meet(slot, false);
    }
  }

  /** A query of filters alone matches every page that passes them. */
  private admitEveryPage(filter: Filter): void {
    for (let slot = 0; slot < this.table.slots && !filter.isOpen; slot++) {
      if (this.states[slot] !== 0 || !filter.passes(slot)) continue;
      this.meet(slot, true);
      this.sums[slot] = 1;
    }
  }

  /** Given a filter, pages that were not met before become candidates if they pass it. */
  private read(list: List, weight: number, filter?: Filter): void {
    const labels = labelsOf(list);
    const { states } = this;
    const { slots } = list.segment;
    const cursor = list.segment.cursor(list.entry);
    for (let row = cursor.next(); row !== END; row = cursor.next()) {
      const slot = slots[row];
      if (slot < 0) continue;
      if (filter && states[slot] === 0) this.meet(slot, filter.passes(slot));
      if (states[slot] > 0) this.add(slot, weight, labels, cursor);
    }
  }

  private skipThrough(list: List, weight: number): void {
    this.selection ??= new Selection(this.table.catalog, this.candidates.subarray(0, this.candidateCount));
    this.selection.merge(list, (slot, posting) => this.add(slot, weight, labelsOf(list), posting));
  }

  private add(slot: number, weight: number, labels: number, { text, label }: PostingsCursor): void {
    const { weights } = this;
    const at = 4 * slot;
    if (weights[at] === 0) {
      weights[at] = 1;
      this.holders[this.holderCount++] = slot;
    }
    weights[at + 1] += weight * text;
    weights[at + labels] += weight * label;
  }

  private takeScore({ weight }: PlannedWord, slot: number, scorer: Scorer): number {
    const { weights } = this;
    const at = 4 * slot;
    const score = weight * scorer.strength(slot, weights[at + 1], weights[at + 2], weights[at + 3]);
    weights[at] = weights[at + 1] = weights[at + 2] = weights[at + 3] = 0;
    return score;
  }

  private scoreHolders(word: PlannedWord, scorer: Scorer): void {
    for (let at = 0; at < this.holderCount; at++) {
      const slot = this.holders[at];
      this.sums[slot] += this.takeScore(word, slot, scorer);
      this.states[slot] |= word.bit;
    }
    this.holderCount = 0;
  }

  /** After the last word, a candidate that is no match is dropped. */
  private scoreCandidates(scorer: Scorer, isFinal: boolean): Keyed {
    const { candidates, scores, states, sums } = this;
    let kept = 0;
    for (let at = 0; at < this.candidateCount; at++) {
      const slot = candidates[at];
      const score = scorer.score(sums[slot], states[slot] & ~CANDIDATE, scorer.standing(slot));
      if (isFinal && score === 0) continue;
      candidates[kept] = slot;
      scores[kept++] = score;
    }
    this.candidateCount = kept;
    return { slots: candidates.subarray(0, kept), keys: scores };
  }

  /** How many pages are sure to match: the candidates that do so far, or all pages with a word that is enough alone. */
  private countAtLeast(plan: Plan, filter: Filter, scorer: Scorer): number {
    let count = 0;
    for (let at = 0; at < this.candidateCount; at++)
      if (scorer.matchFactor(this.maskOf(this.candidates[at])) > 0) count++;
    if (!filter.isOpen || plan.excludedWords.length > 0) return count;
    return plan.words.reduce(
      (most, { bit, pages }) => (scorer.matchFactor(bit) > 0 ? Math.max(most, pages) : most),
      count,
    );
  }

  /** Drops the candidates that the rest of the words cannot lift into the best. Returns whether that holds for unseen pages. */
  private prune(rest: PlannedWord[], restMask: number, scorer: Scorer, depth: number, admitting: boolean): boolean {
    const soFar = this.scoreCandidates(scorer, false);
    const threshold = soFar.keys[best(soFar, this.table.id, depth)[depth - 1]] / SLACK;
    const most = rest.reduce((sum, { weight }) => sum + weight * scorer.mostStrength, 0);
    if (admitting && scorer.score(most, restMask, scorer.mostStanding) >= threshold) return false;
    this.keepCandidates(
      (slot) => scorer.score(this.sums[slot] + most, this.maskOf(slot) | restMask, scorer.standing(slot)) >= threshold,
    );
    return true;
  }

  private keepCandidates(keeps: (slot: number) => boolean): void {
    let kept = 0;
    for (let at = 0; at < this.candidateCount; at++) {
      const slot = this.candidates[at];
      if (keeps(slot)) this.candidates[kept++] = slot;
      else this.states[slot] = BARRED;
    }
    this.candidateCount = kept;
    this.selection = undefined;
  }
}
