import { DOUBLES, INTEGERS, LENGTH, MASK, SUM, TEXT } from "../cells.js";
import type { PageTable } from "../page-table.js";
import type { PlannedWord } from "../query/plan.js";
import type { List } from "../query/vocabulary.js";
import { withRoom } from "../storage/bytes.js";
import { BLOCK_PAGES, batchLabels, batchRows, batchTexts, END, type PostingsCursor } from "../storage/postings.js";
import type { Kind, Segment } from "../storage/segment.js";
import type { Scorer } from "./scorer.js";
import { rowsBySegment } from "./selection.js";

/** Makes a page's mask negative, and so the page no result. */
const BARRED = 1 << 31;

/** Skipping through a list beats reading it once it is this many times as long as its segment's candidates are many. */
const SKIP_RATIO = 20;
/** Past this share of all slots, it is quicker to wipe them all than to pick out the candidates. */
const WIPED_SHARE = 1 / 64;

/** Of the pages of a batch that are in or are let in. */
const keptSlots = new Int32Array(BLOCK_PAGES);
const keptPlaces = new Int32Array(BLOCK_PAGES);

/**
 * What one search has found so far, in the pages' cells. A page's text and its anchors lie in different segments, and
 * meet here. Pages are let in whether or not they pass the filter, which `leadersOf` asks only of those that matter.
 */
export class Tally {
  /** The first `size` are the slots that are in. The cells of the others hold what an earlier search left. */
  candidates = new Int32Array(0);
  size = 0;
  /** By slot, and apart from the cells, since most pages of a long list need nothing else. */
  private isIn = new Uint8Array(0);
  private rows: Partial<Record<Kind, Map<Segment, number[]>>> = {};

  constructor(private readonly table: PageTable) {}

  has(slot: number): boolean {
    return this.isIn[slot] !== 0;
  }

  maskOf(slot: number): number {
    return this.table.cells.integers[INTEGERS * slot + MASK];
  }

  sumOf(slot: number): number {
    return this.table.cells.doubles[DOUBLES * slot + SUM];
  }

  /** For a walk through the candidates, at each of them. */
  lookAhead(at: number): void {
    if (at % BLOCK_PAGES === 0) this.table.cells.prefetch(this.candidates, at, Math.min(this.size, at + BLOCK_PAGES));
  }

  clear(): void {
    const { candidates, isIn, size } = this;
    const { slots } = this.table;
    if (size > WIPED_SHARE * slots) isIn.fill(0);
    else for (let at = 0; at < size; at++) isIn[candidates[at]] = 0;
    this.isIn = withRoom(isIn, slots);
    this.candidates = withRoom(candidates, slots + 1);
    this.keepFirst(0);
  }

  private keepFirst(size: number): void {
    this.size = size;
    this.rows = {};
  }

  admit(slot: number, sum: number): void {
    if (this.isIn[slot]) return;
    this.isIn[slot] = 1;
    this.candidates[this.size++] = slot;
    this.table.cells.integers[INTEGERS * slot + MASK] = 0;
    this.table.cells.doubles[DOUBLES * slot + SUM] = sum;
  }

  /** No page with one of these words can become a result. */
  bar(words: PlannedWord[], scorer: Scorer): void {
    for (const { lists } of words) for (const list of lists) this.barList(list, scorer);
  }

  private barList(list: List, scorer: Scorer): void {
    const { slots, kind } = list.segment;
    const cursor = list.segment.cursor(list);
    scorer.weighForms(list);
    for (let count = cursor.nextBatch(); count > 0; count = cursor.nextBatch()) {
      for (let at = 0; at < count; at++) {
        const slot = slots[batchRows[at]];
        if (slot < 0 || (kind === "anchors" && batchLabels[at] === 0)) continue;
        this.admit(slot, 0);
        this.table.cells.integers[INTEGERS * slot + MASK] |= BARRED;
      }
    }
  }

  /** Adds a word's score to the candidates that have it, and if it `admits`, to its other pages too. */
  addWord(word: PlannedWord, scorer: Scorer, admits: boolean): void {
    for (const list of word.lists) {
      const { segment } = list;
      const cursor = segment.cursor(list);
      const inSegment = (this.size * segment.slots.length) / this.table.slots;
      scorer.weighForms(list);
      if (!admits && list.postings > SKIP_RATIO * inSegment) this.skipThrough(segment, cursor, word, scorer);
      else
        for (let count = cursor.nextBatch(); count > 0; count = cursor.nextBatch())
          this.addBatch(segment, count, word, scorer, admits);
    }
  }

  private skipThrough(segment: Segment, cursor: PostingsCursor, word: PlannedWord, scorer: Scorer): void {
    let count = 0;
    for (const row of this.rowsIn(segment)) {
      if (cursor.seek(row) === END) break;
      if (cursor.row === row) cursor.addToBatch(count++);
      if (count < BLOCK_PAGES) continue;
      this.addBatch(segment, count, word, scorer, false);
      count = 0;
    }
    this.addBatch(segment, count, word, scorer, false);
  }

  /** Once it has been asked, no page is let in. */
  private rowsIn(segment: Segment): number[] {
    this.rows[segment.kind] ??= rowsBySegment(this.table.catalog.shelves[segment.kind], this.candidates, this.size);
    return this.rows[segment.kind]?.get(segment) ?? [];
  }

  private addBatch(segment: Segment, count: number, word: PlannedWord, scorer: Scorer, admits: boolean): void {
    if (segment.kind === "pages") this.addTexts(segment.slots, count, word, scorer, admits);
    else this.addAnchors(segment.slots, count, word, scorer, admits);
  }

  private addTexts(slots: Int32Array, count: number, { bit, weight }: PlannedWord, scorer: Scorer, admits: boolean) {
    const { candidates, isIn } = this;
    const { doubles, integers } = this.table.cells;
    let { size } = this;
    let kept = 0;
    const isOpen = admits ? 1 : 0;
    // Neither loop branches on a page, so the processor can wait for many of their cells at once.
    for (let at = 0; at < count; at++) {
      const slot = slots[batchRows[at]];
      if (slot < 0) continue;
      keptSlots[kept] = slot;
      keptPlaces[kept] = at;
      kept += isIn[slot] | isOpen;
    }
    this.table.cells.prefetch(keptSlots, 0, kept);
    for (let at = 0; at < kept; at++) {
      const slot = keptSlots[at];
      const text = batchTexts[keptPlaces[at]];
      const wasIn = isIn[slot];
      isIn[slot] = 1;
      candidates[size] = slot;
      size = (size + 1 - wasIn) | 0;
      const own = Math.imul(INTEGERS, slot);
      integers[own + MASK] = (integers[own + MASK] & -wasIn) | bit;
      integers[own + TEXT] = text;
      const cell = Math.imul(DOUBLES, slot);
      const strength = scorer.ofText(text, doubles[cell + LENGTH]) + scorer.ofLabel(batchLabels[keptPlaces[at]]);
      doubles[cell + SUM] = doubles[cell + SUM] * wasIn + weight * strength;
    }
    this.size = size;
  }

  private addAnchors(slots: Int32Array, count: number, { bit, weight }: PlannedWord, scorer: Scorer, admits: boolean) {
    const { doubles, integers } = this.table.cells;
    for (let at = 0; at < count; at++) {
      const slot = slots[batchRows[at]];
      if (slot < 0 || (!this.isIn[slot] && (!admits || batchLabels[at] === 0))) continue;
      this.admit(slot, 0);
      const text = this.maskOf(slot) & bit ? integers[INTEGERS * slot + TEXT] : 0;
      // The words around links count only for a page that has them itself.
      const anchor = batchLabels[at] + (text > 0 ? batchTexts[at] : 0);
      if (anchor === 0) continue;
      integers[INTEGERS * slot + MASK] |= bit;
      doubles[DOUBLES * slot + SUM] += weight * scorer.ofAnchor(anchor, text, doubles[DOUBLES * slot + LENGTH]);
    }
  }

  /** Drops the candidates that cannot reach a score, even with `most` added to their sums and with more words. */
  dropBelow(threshold: number, scorer: Scorer, most: number, moreWords: number): void {
    const { candidates, isIn, size } = this;
    let kept = 0;
    for (let at = 0; at < size; at++) {
      this.lookAhead(at);
      const slot = candidates[at];
      if (scorer.score(this.sumOf(slot) + most, this.maskOf(slot) | moreWords, scorer.standing(slot)) < threshold)
        isIn[slot] = 0;
      else candidates[kept++] = slot;
    }
    this.keepFirst(kept);
  }
}
