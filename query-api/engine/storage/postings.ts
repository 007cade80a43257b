import { FLAGS_MASK, POSITION_SHIFT } from "../../../schemas/records/tokens.js";
import { ByteReader, ByteWriter } from "./bytes.js";
import type { Extent } from "./dictionary.js";
import type { PagedFile, PagedFileWriter } from "./paged-file.js";

// One key's data is a skip table, blocks of postings, and then the positions, which most searches never read.
// A block is a byte that gives the widths of its four columns, and then each column: the steps from row to row, the key's
// weights in the text and in labels, and the lengths of the positions. So a posting that is passed over costs one step.

const BLOCK_ROWS = 64;
const [STEPS, TEXT, LABEL, LENGTH, COLUMNS] = [0, 1, 2, 3, 4];
/** A column's numbers all take the same 0 to 3 bytes. No page has text enough for longer positions. */
const WIDEST = 3;
const LARGEST = 2 ** (8 * WIDEST) - 1;
/** For each block but the last: its last row, and where its postings and its positions end. */
const SKIP_BYTES = 12;
/** The row of a cursor that has run out. It is past every real row, and the cursor stays there. */
export const END = 0x3fffffff;

/** Each occurrence is how far it is from the one before it, and then its flags unless it is plain body text. */
export function writeOccurrences(into: ByteWriter, occurrences: readonly number[], start: number, end: number): void {
  for (let at = start, previous = 0; at < end; at++) {
    const position = occurrences[at] >> POSITION_SHIFT;
    const flags = occurrences[at] & FLAGS_MASK;
    into.number(2 * (position - previous) + (flags === 0 ? 0 : 1));
    if (flags !== 0) into.number(flags);
    previous = position;
  }
}

/** Collects one key's postings in rising order of row, writes them, and is then ready for the next key. */
export class PostingsWriter {
  rows = 0;
  private readonly skips = new ByteWriter();
  private readonly blocks = new ByteWriter();
  /** The postings' positions, one after the other. They may be written before or after the postings are added. */
  readonly positions = new ByteWriter();
  private readonly block = new Int32Array(COLUMNS * BLOCK_ROWS);
  private inBlock = 0;
  private lastRow = 0;
  private positionsEnd = 0;

  add(row: number, text: number, label: number, length: number): void {
    if (this.inBlock === BLOCK_ROWS) {
      this.endBlock();
      this.skips.uint32(this.lastRow);
      this.skips.uint32(this.blocks.length);
      this.skips.uint32(this.positionsEnd);
    }
    const { block } = this;
    const at = this.inBlock++;
    block[STEPS * BLOCK_ROWS + at] = row - this.lastRow;
    block[TEXT * BLOCK_ROWS + at] = Math.min(text, LARGEST);
    block[LABEL * BLOCK_ROWS + at] = Math.min(label, LARGEST);
    block[LENGTH * BLOCK_ROWS + at] = length;
    this.positionsEnd += length;
    this.lastRow = row;
    this.rows++;
  }

  private endBlock(): void {
    const { block, blocks, inBlock } = this;
    blocks.reserve(1 + COLUMNS * WIDEST * inBlock);
    const { buffer } = blocks;
    let to = blocks.length + 1;
    let widths = 0;
    for (let column = 0; column < COLUMNS; column++) {
      const start = column * BLOCK_ROWS;
      let bits = 0;
      for (let at = start; at < start + inBlock; at++) bits |= block[at];
      const width = (39 - Math.clz32(bits)) >> 3;
      widths |= width << (2 * column);
      for (let at = start; at < start + inBlock; at++) {
        for (let byte = 0; byte < width; byte++) buffer[to++] = block[at] >> (8 * byte);
      }
    }
    buffer[blocks.length] = widths;
    blocks.length = to;
    this.inBlock = 0;
  }

  flush(file: PagedFileWriter): Extent {
    this.endBlock();
    const { skips, blocks, positions, rows } = this;
    const extent = {
      rows,
      start: file.length,
      postingsBytes: skips.length + blocks.length,
      positionsBytes: positions.length,
    };
    if (skips.length > 0) file.write(skips.buffer, 0, skips.length);
    file.write(blocks.buffer, 0, blocks.length);
    file.write(positions.buffer, 0, positions.length);
    skips.length = blocks.length = positions.length = this.rows = this.lastRow = this.positionsEnd = 0;
    return extent;
  }
}

/** An occurrence as it is read has one more flag than a record's, for a form other than the one that was typed. */
export const OTHER_FORM = 1 << POSITION_SHIFT;
export const READ_SHIFT = POSITION_SHIFT + 1;

/** Where `nextBlock` leaves its rows. */
export const blockRows = new Int32Array(BLOCK_ROWS);

const positionsReader = new ByteReader();

function numberIn(bytes: Buffer, column: number, width: number, place: number): number {
  if (width === 1) return bytes[column + place];
  if (width === 0) return 0;
  const at = column + width * place;
  return bytes[at] | (bytes[at + 1] << 8) | (width === WIDEST ? bytes[at + 2] << 16 : 0);
}

/** Walks one key's postings, by `seek` or by `nextBlock` but not by both. It starts before the first of them. */
export class PostingsCursor {
  row = -1;
  /** Of the posting in its block. */
  place = -1;
  private block = -1;
  private inBlock = 0;
  private widths = 0;
  private textAt = 0;
  private labelsAt = 0;
  private lengthsAt = 0;
  /** How many of the block's lengths have been summed, and where the positions of the next one start. */
  private summed = 0;
  private sum = 0;
  private readonly lastBlock: number;
  private readonly skips: Buffer;
  private readonly skipsAt: number;
  private readonly steps = new ByteReader();

  constructor(
    private readonly file: Pick<PagedFile, "open">,
    private readonly extent: Extent,
  ) {
    this.lastBlock = Math.ceil(extent.rows / BLOCK_ROWS) - 1;
    const { buffer, at } = file.open(extent.start, this.lastBlock * SKIP_BYTES, this.steps);
    this.skips = buffer;
    this.skipsAt = at;
  }

  private skipValue(block: number, column: number): number {
    if (block < 0) return 0;
    const { skips } = this;
    const at = this.skipsAt + block * SKIP_BYTES + 4 * column;
    return skips[at] | (skips[at + 1] << 8) | (skips[at + 2] << 16) | (skips[at + 3] << 24);
  }

  private widthOf(column: number): number {
    return (this.widths >> (2 * column)) & WIDEST;
  }

  private enter(block: number): void {
    const { rows, start, postingsBytes } = this.extent;
    const tableBytes = this.lastBlock * SKIP_BYTES;
    const from = this.skipValue(block - 1, 1);
    const to = block < this.lastBlock ? this.skipValue(block, 1) : postingsBytes - tableBytes;
    const steps = this.file.open(start + tableBytes + from, to - from, this.steps);
    const count = Math.min(BLOCK_ROWS, rows - block * BLOCK_ROWS);
    this.widths = steps.buffer[steps.at++];
    this.textAt = steps.at + count * this.widthOf(STEPS);
    this.labelsAt = this.textAt + count * this.widthOf(TEXT);
    this.lengthsAt = this.labelsAt + count * this.widthOf(LABEL);
    this.block = block;
    this.inBlock = count;
    this.place = -1;
    this.row = this.skipValue(block - 1, 0);
    this.summed = 0;
    this.sum = this.skipValue(block - 1, 2);
  }

  /** Returns how many of `blockRows` it filled, which is 0 at the end. */
  nextBlock(): number {
    if (this.block === this.lastBlock) return 0;
    this.enter(this.block + 1);
    const { buffer, at } = this.steps;
    const { inBlock } = this;
    const width = this.widthOf(STEPS);
    const rows = blockRows;
    let row = this.row | 0;
    if (width === 1) for (let place = 0; place < inBlock; place++) rows[place] = row = (row + buffer[at + place]) | 0;
    else
      for (let place = 0; place < inBlock; place++) rows[place] = row = (row + numberIn(buffer, at, width, place)) | 0;
    return inBlock;
  }

  /** The first place in the block, from this one on, whose posting has a label. Past the block where none has. */
  nextLabelled(from: number): number {
    const { buffer } = this.steps;
    const { labelsAt, lengthsAt } = this;
    const width = this.widthOf(LABEL);
    let at = labelsAt + width * from;
    while (at < lengthsAt && buffer[at] === 0) at++;
    return at >= lengthsAt ? BLOCK_ROWS : width === 1 ? at - labelsAt : ((at - labelsAt) / width) | 0;
  }

  /** Moves to the first posting at or past `wanted`, and reads no block before that one's. It never moves back. */
  seek(wanted: number): number {
    if (this.row >= wanted) return this.row;
    let block = Math.max(0, this.block);
    while (block + 16 < this.lastBlock && this.skipValue(block + 16, 0) < wanted) block += 16;
    while (block < this.lastBlock && this.skipValue(block, 0) < wanted) block++;
    if (block !== this.block) this.enter(block);
    const { buffer, at } = this.steps;
    const width = this.widthOf(STEPS);
    let { row, place } = this;
    do row = ++place < this.inBlock ? (row + numberIn(buffer, at, width, place)) | 0 : END;
    while (row < wanted);
    this.place = place;
    this.row = row;
    return row;
  }

  text(place: number): number {
    return numberIn(this.steps.buffer, this.textAt, this.widthOf(TEXT), place);
  }

  label(place: number): number {
    return numberIn(this.steps.buffer, this.labelsAt, this.widthOf(LABEL), place);
  }

  positionsBytes(place: number): number {
    return numberIn(this.steps.buffer, this.lengthsAt, this.widthOf(LENGTH), place);
  }

  /** From the start of the key's positions. Places must be asked for in rising order. */
  positionsAt(place: number): number {
    while (this.summed < place) this.sum += this.positionsBytes(this.summed++);
    return this.sum;
  }

  /** Writes up to `most` of this posting's occurrences from `start` on, and returns where they end. */
  readOccurrences(into: Int32Array, start: number, most: number, tag: number): number {
    const { extent, place } = this;
    // No occurrence takes more bytes than this, and a long list that is not needed whole is not fetched whole.
    const length = Math.min(this.positionsBytes(place), 5 * most);
    const reader = this.file.open(
      extent.start + extent.postingsBytes + this.positionsAt(place),
      length,
      positionsReader,
    );
    const { buffer } = reader;
    let written = start;
    for (let at = reader.at, end = at + length, position = 0; at < end && written < start + most; ) {
      let step = buffer[at++];
      if (step > 127) {
        step &= 127;
        for (let shift = 7; buffer[at - 1] > 127; shift += 7) step |= (buffer[at++] & 127) << shift;
      }
      position += step >> 1;
      into[written++] = (position << READ_SHIFT) | tag | (step & 1 ? buffer[at++] : 0);
    }
    return written;
  }
}
