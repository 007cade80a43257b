import { ByteReader } from "./bytes.js";
import type { Ranges } from "./paged-file.js";

// A list holds all forms of one word: a skip table, blocks of postings, and then the positions, which few pages need.
// A posting is the step from the row before, which is 0 for a page's further forms; the form's number; its weights in
// the text and in labels; and the length of its positions. A block's header says how many bits each of those takes.

/** A page's postings are never split between blocks. */
export const BLOCK_PAGES = 64;
/** Four bytes hold this many bits from any bit of the first on. No field is wider, nor are the two weights together. */
const SURE_BITS = 25;
export const WIDEST = { text: 13, label: 11 };
/** Where each width lies in the header's three bytes. The number of postings follows those. */
export const WIDTH_AT = { step: 0, form: 5, length: 10, text: 15, label: 19 };
export const WIDTHS_BYTES = 3;
/** For each block but the last: its last row, and where its postings and its positions end. */
export const SKIP_BYTES = 12;
const [LAST_ROW, POSTINGS_END, POSITIONS_END] = [0, 4, 8];
/** The row of a cursor that has run out. It is past every real row, and the cursor stays there. */
export const END = 0x3fffffff;

/** Where a list lies in a segment's file. */
export interface Extent {
  start: number;
  skips: number;
  postingsBytes: number;
  positionsBytes: number;
}

/** Some of a list's pages, each with its weights summed over its forms. Searches are synchronous, and share these. */
export const batchRows = new Int32Array(BLOCK_PAGES);
export const batchTexts = new Int32Array(BLOCK_PAGES);
export const batchLabels = new Int32Array(BLOCK_PAGES);

/** What each form counts for in those sums. Only a hostile site has more forms of a word, and they share places. */
export const batchParts = new Int32Array(4096);

const skipReader = new ByteReader();

const bitsAt = (words: DataView, start: number, bit: number) =>
  words.getInt32((start + (bit >> 3)) | 0, true) >> (bit & 7);
const maskOf = (bits: number) => (1 << bits) - 1;

/** Walks one list by postings or by batches, but not by both. It starts before the first of them. */
export class PostingsCursor {
  row = -1;
  private block = -1;
  /** Of the posting in its block. */
  private place = 0;
  private count = 0;
  /** Where each field starts in a posting, in bits, and where the posting ends. */
  private formAt = 0;
  private textAt = 0;
  private labelAt = 0;
  private lengthAt = 0;
  private width = 0;
  /** How many of the block's lengths have been summed, and where the positions of the next one start. */
  private summed = 0;
  private sum = 0;
  private readonly postings = new ByteReader();

  constructor(
    private readonly file: Ranges,
    private readonly extent: Extent,
  ) {}

  private skipValue(block: number, column: number): number {
    return this.file.open(this.extent.start + block * SKIP_BYTES + column, 4, skipReader).int32();
  }

  private enter(block: number): void {
    const { start, skips, postingsBytes } = this.extent;
    const tableBytes = skips * SKIP_BYTES;
    const from = block > 0 ? this.skipValue(block - 1, POSTINGS_END) : 0;
    const to = block < skips ? this.skipValue(block, POSTINGS_END) : postingsBytes - tableBytes;
    const postings = this.file.open(start + tableBytes + from, to - from, this.postings);
    const widths = postings.words.getInt32(postings.at, true);
    postings.at += WIDTHS_BYTES;
    this.count = postings.number();
    this.formAt = (widths >> WIDTH_AT.step) & 31;
    this.textAt = this.formAt + ((widths >> WIDTH_AT.form) & 31);
    this.labelAt = this.textAt + ((widths >> WIDTH_AT.text) & 15);
    this.lengthAt = this.labelAt + ((widths >> WIDTH_AT.label) & 15);
    this.width = this.lengthAt + ((widths >> WIDTH_AT.length) & 31);
    this.block = block;
    this.place = this.summed = -1;
  }

  private field(place: number, from: number, to: number): number {
    return bitsAt(this.postings.words, this.postings.at, place * this.width + from) & maskOf(to - from);
  }

  /** Fills the batch with the next block. Returns how many pages, or 0 at the end. */
  nextBatch(): number {
    if (this.block === this.extent.skips) return 0;
    this.enter(this.block + 1);
    const { words, at } = this.postings;
    const { formAt, textAt, width } = this;
    const textBits = this.labelAt - textAt;
    const stepMask = maskOf(formAt);
    const formMask = maskOf(textAt - formAt) & (batchParts.length - 1);
    const lastBit = this.lengthAt | 0;
    const textMask = maskOf(textBits);
    const labelMask = maskOf(this.lengthAt - this.labelAt);
    let row = this.row | 0;
    let page = -1;
    let text = 0;
    let label = 0;
    for (let bit = 0, end = this.count * width; bit < end; bit = (bit + width) | 0) {
      const bits = bitsAt(words, at, bit);
      const step = bits & stepMask;
      const part = batchParts[(lastBit <= SURE_BITS ? bits >> formAt : bitsAt(words, at, bit + formAt)) & formMask];
      const weights = lastBit <= SURE_BITS ? bits >> textAt : bitsAt(words, at, bit + textAt);
      // All ones for a page's further form, which the processor could not guess.
      const isSame = (step - 1) >> 31;
      row = (row + step) | 0;
      page = (page + 1 + isSame) | 0;
      text = ((text & isSame) + Math.imul(part, weights & textMask)) | 0;
      label = ((label & isSame) + Math.imul(part, (weights >> textBits) & labelMask)) | 0;
      batchRows[page] = row;
      batchTexts[page] = text;
      batchLabels[page] = label;
    }
    this.row = row;
    return page + 1;
  }

  /** Puts the page that `seek` has found at one place of the batch. */
  addToBatch(page: number): void {
    let text = 0;
    let label = 0;
    do {
      const part = batchParts[this.form % batchParts.length];
      text += part * this.text;
      label += part * this.label;
    } while (this.nextForm());
    batchRows[page] = this.row;
    batchTexts[page] = text;
    batchLabels[page] = label;
  }

  /** Moves to the next posting, and returns its row. */
  next(): number {
    if (this.place + 1 >= this.count) {
      if (this.block === this.extent.skips) this.row = END;
      if (this.row === END) return END;
      this.enter(this.block + 1);
    }
    this.row += this.field(++this.place, 0, this.formAt);
    return this.row;
  }

  /** Moves back to the page's first posting. */
  firstForm(): void {
    while (this.field(this.place, 0, this.formAt) === 0) this.place--;
    if (this.place < this.summed) this.summed = -1;
  }

  /** Moves to the same page's next posting, if it has one. */
  nextForm(): boolean {
    if (this.place + 1 >= this.count || this.field(this.place + 1, 0, this.formAt) !== 0) return false;
    this.place++;
    return true;
  }

  /** Moves to the first posting at or past `wanted`, and reads no block before that one's. It never moves back. */
  seek(wanted: number): number {
    if (this.row >= wanted) return this.row;
    const block = this.blockOf(wanted);
    if (block !== this.block) {
      this.enter(block);
      this.row = block > 0 ? this.skipValue(block - 1, LAST_ROW) : -1;
    }
    const { words, at } = this.postings;
    const { count, width } = this;
    const stepMask = maskOf(this.formAt);
    let { row, place } = this;
    while (row < wanted && ++place < count) row = (row + (bitsAt(words, at, Math.imul(place, width)) & stepMask)) | 0;
    this.place = place;
    this.row = row < wanted ? END : row;
    return this.row;
  }

  /** Looks ahead in strides that double, and then halves the last one. */
  private blockOf(wanted: number): number {
    let low = Math.max(0, this.block);
    let high = this.extent.skips;
    for (let stride = 0; low < high; stride = Math.min(2 * stride + 1, high)) {
      const block = Math.min(low + stride, (low + high) >> 1);
      if (this.skipValue(block, LAST_ROW) < wanted) low = block + 1;
      else high = block;
    }
    return low;
  }

  get form(): number {
    return this.field(this.place, this.formAt, this.textAt);
  }

  get text(): number {
    return this.field(this.place, this.textAt, this.labelAt);
  }

  get label(): number {
    return this.field(this.place, this.labelAt, this.lengthAt);
  }

  get positionsBytes(): number {
    return this.field(this.place, this.lengthAt, this.width);
  }

  /** Where this posting's positions start in the file. */
  get positionsAt(): number {
    const { extent, block, place, width, lengthAt } = this;
    const { words, at } = this.postings;
    const mask = maskOf(width - lengthAt);
    let sum = this.summed >= 0 ? this.sum : block > 0 ? this.skipValue(block - 1, POSITIONS_END) : 0;
    for (let before = Math.max(0, this.summed); before < place; before++)
      sum = (sum + (bitsAt(words, at, Math.imul(before, width) + lengthAt) & mask)) | 0;
    this.summed = place;
    this.sum = sum;
    return extent.start + extent.postingsBytes + sum;
  }
}
