import type { PageTable } from "../page-table.js";
import type { Filter } from "../query/filter.js";
import type { PlannedWord } from "../query/plan.js";
import type { List } from "../query/vocabulary.js";
import { withRoom } from "../storage/bytes.js";
import { blockRows } from "../storage/postings.js";
import type { Keyed } from "./best.js";
import type { Scorer } from "./scorer.js";
import { Selection } from "./selection.js";

/** A slot's state. These lie apart from its cells, since most postings of a long list need nothing else. */
const UNMET = 0;
const CANDIDATE = 1;
const BARRED = 2;
/** A candidate's cells: a bit for each of its words, and the current word's weight in its text, labels and anchors. */
const MASK = 0;
const TEXT = 1;
const LABEL = 2;
const ANCHOR = 3;
const CELLS = 4;
/** Skipping through a list beats reading it once it is this many times as long as its segment's candidates are many. */
const SKIP_RATIO = 24;

/**
 * What one search has found so far, in arrays that serve search after search. A page's forms of a word and its anchors
 * lie in different lists and segments, and meet here. Candidates lie side by side, since a pass over a few scattered
 * slots of a large index would wait for memory at each.
 */
export class Tally {
  /** How many candidates there are. */
  size = 0;
  /** These two are by slot. */
  private states = new Uint8Array(0);
  private places = new Int32Array(0);
  /** These are by a candidate's place. Standings are looked up only when they are first needed. */
  private candidates = new Int32Array(0);
  private cells = new Int32Array(0);
  private sums = new Float64Array(0);
  private standings = new Float64Array(0);
  private standingCount = 0;
  private touched = new Int32Array(0);
  private touchedCount = 0;
  private scores = new Float64Array(0);
  /** The places of the candidates that have the current word. */
  private holders = new Int32Array(0);
  private holderCount = 0;
  private selection?: Selection;

  constructor(private readonly table: PageTable) {}

  maskOf(slot: number): number {
    return this.cells[CELLS * this.places[slot] + MASK];
  }

  /** The sum of the scores of a candidate's words. */
  sumOf(slot: number): number {
    return this.sums[this.places[slot]];
  }

  clear(): void {
    for (let at = 0; at < this.touchedCount; at++) this.states[this.touched[at]] = UNMET;
    this.touchedCount = this.size = this.holderCount = this.standingCount = 0;
    this.selection = undefined;
    const { slots } = this.table;
    if (slots <= this.sums.length) return;
    this.sums = withRoom(this.sums, slots);
    const { length } = this.sums;
    this.states = new Uint8Array(length);
    this.cells = new Int32Array(CELLS * length);
    [this.scores, this.standings] = [0, 1].map(() => new Float64Array(length));
    [this.touched, this.places, this.candidates, this.holders] = [0, 1, 2, 3].map(() => new Int32Array(length));
  }

  /** A page that was not met before becomes a candidate if it passes the filter. With no filter, it never can. */
  meet(slot: number, filter?: Filter, sum = 0): void {
    if (this.states[slot] !== UNMET) return;
    const passes = filter?.passes(slot);
    this.touched[this.touchedCount++] = slot;
    this.states[slot] = passes ? CANDIDATE : BARRED;
    if (!passes) return;
    const place = this.size++;
    this.places[slot] = place;
    this.candidates[place] = slot;
    this.cells[CELLS * place + MASK] = 0;
    this.sums[place] = sum;
  }

  /** None of a list's pages can become a candidate. */
  bar({ segment, entry }: List): void {
    const { slots, kind } = segment;
    const cursor = segment.cursor(entry);
    for (let end = cursor.nextBlock(); end > 0; end = cursor.nextBlock()) {
      for (let at = 0; at < end; at++) {
        const slot = slots[blockRows[at]];
        if (slot >= 0 && (kind === "pages" || cursor.label(at) > 0)) this.meet(slot);
      }
    }
  }

  /** Adds the most that a word's labels and anchors can give to the pages that have any. */
  addMostOfLabels({ lists, weight }: PlannedWord, scorer: Scorer, filter: Filter): void {
    const { sums } = this;
    const rows = blockRows;
    for (const list of lists) {
      const { slots, kind } = list.segment;
      const isAnchors = kind === "anchors";
      const cursor = list.segment.cursor(list.entry);
      for (let end = cursor.nextBlock(); end > 0; end = cursor.nextBlock()) {
        for (let at = 0; at < end; at++) {
          if (!isAnchors) at = cursor.nextLabelled(at);
          if (at >= end) break;
          const label = cursor.label(at) + (isAnchors ? cursor.text(at) : 0);
          const slot = slots[rows[at]];
          if (slot < 0) continue;
          this.meet(slot, filter);
          if (this.states[slot] === CANDIDATE) sums[this.places[slot]] += weight * scorer.mostOfLabel(label, isAnchors);
        }
      }
    }
  }

  /** The candidates, keyed by what they would score with more in their sums and with more words. */
  bounded(scorer: Scorer, more: number, moreWords: number): Keyed {
    const { cells, sums, size } = this;
    const standings = this.standingsBy(scorer);
    const keys = new Float64Array(size);
    for (let at = 0; at < size; at++)
      keys[at] = scorer.score(sums[at] + more, cells[CELLS * at + MASK] | moreWords, standings[at]);
    return { slots: this.candidates.slice(0, size), keys };
  }

  private standingsBy(scorer: Scorer): Float64Array {
    const { standings, candidates, size } = this;
    for (let at = this.standingCount; at < size; at++) standings[at] = scorer.standing(candidates[at]);
    this.standingCount = size;
    return standings;
  }

  /** Adds a word's score to the candidates that have it. Given a filter, it meets the word's other pages too. */
  addWord(word: PlannedWord, scorer: Scorer, filter?: Filter): void {
    if (filter) this.selection = undefined;
    for (const list of word.lists) {
      const weight = scorer.weightOf(list);
      const isAnchors = list.segment.kind === "anchors";
      const inSegment = (this.size * list.segment.slots.length) / this.table.slots;
      if (filter || list.entry.rows < SKIP_RATIO * inSegment) this.read(list, word.bit, weight, isAnchors, filter);
      else {
        this.selection ??= new Selection(this.table.catalog, this.candidates.subarray(0, this.size));
        this.selection.merge(list, (slot, cursor) =>
          this.add(slot, word.bit, weight * cursor.text(cursor.place), weight * cursor.label(cursor.place), isAnchors),
        );
      }
    }
    const { cells, sums, holders, candidates } = this;
    for (let at = 0; at < this.holderCount; at++) {
      const place = holders[at];
      const cell = CELLS * place;
      sums[place] +=
        word.weight * scorer.strength(candidates[place], cells[cell + TEXT], cells[cell + LABEL], cells[cell + ANCHOR]);
    }
    this.holderCount = 0;
  }

  private read({ segment, entry }: List, bit: number, weight: number, isAnchors: boolean, filter?: Filter): void {
    const { states } = this;
    const { slots } = segment;
    const cursor = segment.cursor(entry);
    const rows = blockRows;
    for (let end = cursor.nextBlock(); end > 0; end = cursor.nextBlock()) {
      for (let at = 0; at < end; at++) {
        const slot = slots[rows[at]];
        if (slot < 0) continue;
        if (filter) this.meet(slot, filter);
        if (states[slot] === CANDIDATE)
          this.add(slot, bit, weight * cursor.text(at), weight * cursor.label(at), isAnchors);
      }
    }
  }

  private add(slot: number, bit: number, text: number, label: number, isAnchors: boolean): void {
    const { cells } = this;
    const place = this.places[slot];
    const cell = CELLS * place;
    if ((cells[cell + MASK] & bit) === 0) {
      if (isAnchors && label === 0) return;
      cells[cell + MASK] |= bit;
      cells[cell + TEXT] = cells[cell + LABEL] = cells[cell + ANCHOR] = 0;
      this.holders[this.holderCount++] = place;
    }
    // The words around links count only for a page that has them itself.
    if (isAnchors) cells[cell + ANCHOR] += label + (cells[cell + TEXT] > 0 ? text : 0);
    else {
      cells[cell + TEXT] += text;
      cells[cell + LABEL] += label;
    }
  }

  /** The candidates that match by the words added so far, keyed by score. Valid until the next call. */
  scored(scorer: Scorer): Keyed {
    const { candidates, cells, scores, sums, size, holders: slots } = this;
    const standings = this.standingsBy(scorer);
    let count = 0;
    for (let at = 0; at < size; at++) {
      const score = scorer.score(sums[at], cells[CELLS * at + MASK], standings[at]);
      if (score === 0) continue;
      slots[count] = candidates[at];
      scores[count++] = score;
    }
    return { slots: slots.subarray(0, count), keys: scores };
  }

  /** Drops the candidates that cannot reach a score, even with `most` added to their sums and with more words. */
  dropBelow(threshold: number, scorer: Scorer, most: number, moreWords: number): void {
    const { candidates, cells, sums, size } = this;
    const standings = this.standingsBy(scorer);
    let kept = 0;
    for (let at = 0; at < size; at++) {
      const slot = candidates[at];
      const mask = cells[CELLS * at + MASK];
      if (scorer.score(sums[at] + most, mask | moreWords, standings[at]) < threshold) {
        this.states[slot] = BARRED;
        continue;
      }
      this.places[slot] = kept;
      candidates[kept] = slot;
      cells[CELLS * kept + MASK] = mask;
      sums[kept] = sums[at];
      standings[kept++] = standings[at];
    }
    this.size = this.standingCount = kept;
    this.selection = undefined;
  }
}
