import type { PageTable } from "../page-table.js";
import type { PlannedWord } from "../query/plan.js";
import type { List } from "../query/vocabulary.js";
import { withRoom } from "../storage/bytes.js";
import { BLOCK_PAGES, batchLabels, batchRows, batchTexts, END, type PostingsCursor } from "../storage/postings.js";
import type { Kind, Segment } from "../storage/segment.js";
import type { Scorer } from "./scorer.js";
import { rowsBySegment } from "./selection.js";

/** Beside the bits of a page's words: it was let in by name, or it may not be a result, which makes its mask negative. */
const NAMED = 1 << 30;
const BARRED = 1 << 31;
/** Which of a word's pages become candidates, as the least weight that they must have in labels. Any anchor will do too. */
export const ADMITS = { all: 0, labelled: 1, none: 2 ** 30 - 1 };
export type Admits = number;

/** Skipping through a list beats reading it once it is this many times as long as its segment's candidates are many. */
const SKIP_RATIO = 12;
/** Past this share of all slots, it is quicker to wipe them all than to pick out the candidates. */
const WIPED_SHARE = 1 / 8;

/**
 * What one search has found so far, in arrays by slot that serve search after search. A page's text and its anchors lie
 * in different segments, and meet here. Its loops let in every page, visible or not, since asking would cost more.
 */
export class Tally {
  /** The first `size` are the slots whose mask is not 0. */
  candidates = new Int32Array(0);
  size = 0;
  /** A bit for each of a page's words, and the sum of their scores. */
  masks = new Int32Array(0);
  sums = new Float64Array(0);
  /** The weight in a page's text of the last word that it had. */
  private texts = new Int32Array(0);
  private rows: Partial<Record<Kind, Map<Segment, number[]>>> = {};

  constructor(private readonly table: PageTable) {}

  clear(): void {
    const { candidates, masks, sums, size } = this;
    const { slots } = this.table;
    if (slots >= masks.length) {
      this.masks = withRoom(new Int32Array(0), slots + 1);
      this.sums = new Float64Array(this.masks.length);
      this.texts = new Int32Array(this.masks.length);
      this.candidates = new Int32Array(this.masks.length);
    } else if (size > WIPED_SHARE * slots) {
      masks.fill(0, 0, slots);
      sums.fill(0, 0, slots);
    } else for (let at = 0; at < size; at++) this.forget(candidates[at]);
    this.keepFirst(0);
  }

  private forget(slot: number): void {
    this.masks[slot] = 0;
    this.sums[slot] = 0;
  }

  private keepFirst(size: number): void {
    this.size = size;
    this.rows = {};
  }

  admit(slot: number, sum: number): void {
    if (this.masks[slot] !== 0) return;
    this.candidates[this.size++] = slot;
    this.masks[slot] = NAMED;
    this.sums[slot] = sum;
  }

  /** None of a list's pages can become a result. */
  bar(list: List, scorer: Scorer): void {
    this.flag(list, scorer, BARRED);
  }

  /** Makes candidates of the pages that have a list's word, but adds nothing to their scores. */
  private flag(list: List, scorer: Scorer, flag: number): void {
    const { slots, kind } = list.segment;
    const cursor = list.segment.cursor(list);
    scorer.weighForms(list);
    for (let count = cursor.nextBatch(); count > 0; count = cursor.nextBatch()) {
      for (let at = 0; at < count; at++) {
        const slot = slots[batchRows[at]];
        if (slot < 0 || (kind === "anchors" && batchLabels[at] === 0)) continue;
        this.admit(slot, 0);
        this.masks[slot] |= flag;
      }
    }
  }

  /** Adds a word's score to the candidates that have it, and to those of its other pages that it admits. */
  addWord(word: PlannedWord, scorer: Scorer, admits: Admits): void {
    if (admits === ADMITS.labelled)
      for (const list of word.lists) if (list.segment.kind === "anchors") this.flag(list, scorer, NAMED);
    for (const list of word.lists) {
      const { segment } = list;
      const cursor = segment.cursor(list);
      const inSegment = (this.size * segment.slots.length) / this.table.slots;
      scorer.weighForms(list);
      if (admits === ADMITS.none && list.postings > SKIP_RATIO * inSegment)
        this.skipThrough(segment, cursor, word, scorer);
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
      this.addBatch(segment, count, word, scorer, ADMITS.none);
      count = 0;
    }
    this.addBatch(segment, count, word, scorer, ADMITS.none);
  }

  /** Once it has been asked, no page is let in. */
  private rowsIn(segment: Segment): number[] {
    this.rows[segment.kind] ??= rowsBySegment(this.table.catalog.shelves[segment.kind], this.candidates, this.size);
    return this.rows[segment.kind]?.get(segment) ?? [];
  }

  private addBatch(segment: Segment, count: number, word: PlannedWord, scorer: Scorer, admits: Admits): void {
    if (segment.kind === "pages") this.addTexts(segment.slots, count, word, scorer, admits);
    else this.addAnchors(segment.slots, count, word, scorer, admits);
  }

  private addTexts(slots: Int32Array, count: number, { bit, weight }: PlannedWord, scorer: Scorer, admits: Admits) {
    const { candidates, masks, sums, texts } = this;
    const { length } = this.table;
    let { size } = this;
    for (let at = 0; at < count; at++) {
      const slot = slots[batchRows[at]];
      if (slot < 0) continue;
      const mask = masks[slot];
      if (mask === 0 && batchLabels[at] < admits) continue;
      const text = batchTexts[at];
      // It counts only if the mask was 0, which the processor could not guess.
      candidates[size] = slot;
      size = (size + (Math.clz32(mask) >> 5)) | 0;
      masks[slot] = mask | bit;
      texts[slot] = text;
      sums[slot] += weight * (scorer.ofText(text, length[slot]) + scorer.ofLabel(batchLabels[at]));
    }
    this.size = size;
  }

  private addAnchors(slots: Int32Array, count: number, { bit, weight }: PlannedWord, scorer: Scorer, admits: Admits) {
    const { candidates, masks, sums, texts } = this;
    for (let at = 0; at < count; at++) {
      const slot = slots[batchRows[at]];
      if (slot < 0 || (admits === ADMITS.none && masks[slot] === 0)) continue;
      const text = masks[slot] & bit ? texts[slot] : 0;
      // The words around links count only for a page that has them itself.
      const anchor = batchLabels[at] + (text > 0 ? batchTexts[at] : 0);
      if (anchor === 0) continue;
      if (masks[slot] === 0) candidates[this.size++] = slot;
      masks[slot] |= bit;
      sums[slot] += weight * scorer.ofAnchor(anchor, text, this.table.length[slot]);
    }
  }

  /** Drops the candidates that cannot reach a score, even with `most` added to their sums and with more words. */
  dropBelow(threshold: number, scorer: Scorer, most: number, moreWords: number): void {
    const { candidates, masks, sums, size } = this;
    let kept = 0;
    for (let at = 0; at < size; at++) {
      const slot = candidates[at];
      if (scorer.mostFor(slot, sums[slot] + most, masks[slot] | moreWords) < threshold) this.forget(slot);
      else candidates[kept++] = slot;
    }
    this.keepFirst(kept);
  }
}
