import { POSITION_SHIFT } from "../../../schemas/records/tokens.js";
import { ByteReader, ByteWriter } from "./bytes.js";
import type { Extent } from "./dictionary.js";
import type { PagedFile, PagedFileWriter } from "./paged-file.js";

// One key's data is a skip table, blocks of postings, and then the positions, which most searches never read.
// A posting is a row, how much the key weighs in its text and in its labels, and the length of its positions.

const BLOCK_ROWS = 32;
/** For each block but the last: its last row, and where its postings and its positions end. */
const SKIP_BYTES = 12;
const FLAGS = (1 << POSITION_SHIFT) - 1;
/** The row of a cursor that has run out. It is past every real row, and the cursor stays there. */
export const END = 0x3fffffff;

/** Collects one key's postings in rising order of row, writes them, and is then ready for the next key. */
export class PostingsWriter {
  rows = 0;
  private readonly skips = new ByteWriter();
  private readonly postings = new ByteWriter();
  private readonly positions = new ByteWriter();
  private lastRow = 0;
  private positionsEnd = 0;

  /** The occurrences of the posting that is added next. */
  addOccurrences(occurrences: readonly number[], start: number, end: number): void {
    let previous = 0;
    for (let at = start; at < end; at++) {
      const occurrence = occurrences[at];
      const changed = (occurrence & FLAGS) !== (previous & FLAGS);
      this.positions.number(2 * ((occurrence >> POSITION_SHIFT) - (previous >> POSITION_SHIFT)) + (changed ? 1 : 0));
      if (changed) this.positions.number(occurrence & FLAGS);
      previous = occurrence;
    }
  }

  add(row: number, text: number, label: number): void {
    if (this.rows > 0 && this.rows % BLOCK_ROWS === 0) {
      this.skips.uint32(this.lastRow);
      this.skips.uint32(this.postings.length);
      this.skips.uint32(this.positionsEnd);
    }
    this.postings.number(row - this.lastRow);
    this.postings.number(2 * text + (label > 0 ? 1 : 0));
    if (label > 0) this.postings.number(label);
    this.postings.number(this.positions.length - this.positionsEnd);
    this.positionsEnd = this.positions.length;
    this.lastRow = row;
    this.rows++;
  }

  /** Adds the posting that a cursor is on, under a new row, without decoding its positions. */
  copy(cursor: PostingsCursor, row: number): void {
    const { buffer, at } = cursor.openPositions();
    this.positions.bytes(buffer, at, at + cursor.positionsBytes);
    this.add(row, cursor.text, cursor.label);
  }

  flush(file: PagedFileWriter): Extent {
    const { skips, postings, positions, rows } = this;
    const extent = {
      rows,
      start: file.length,
      postingsBytes: skips.length + postings.length,
      positionsBytes: positions.length,
    };
    file.write(skips.buffer, 0, skips.length);
    file.write(postings.buffer, 0, postings.length);
    file.write(positions.buffer, 0, positions.length);
    skips.length = postings.length = positions.length = this.rows = this.lastRow = this.positionsEnd = 0;
    return extent;
  }
}

const positionsReader = new ByteReader();

/** Walks one key's postings. It starts before the first of them. */
export class PostingsCursor {
  row = -1;
  text = 0;
  label = 0;
  positionsBytes = 0;
  private positionsAt = 0;
  private block = -1;
  private leftInBlock = 0;
  private readonly lastBlock: number;
  private readonly skips: Buffer;
  private readonly skipsAt: number;
  private readonly reader = new ByteReader();

  constructor(
    private readonly file: PagedFile,
    private readonly extent: Extent,
  ) {
    this.lastBlock = Math.ceil(extent.rows / BLOCK_ROWS) - 1;
    const { buffer, at } = file.open(extent.start, this.lastBlock * SKIP_BYTES, this.reader);
    this.skips = buffer;
    this.skipsAt = at;
  }

  private skipValue(block: number, column: number): number {
    if (block < 0) return 0;
    const { skips } = this;
    const at = this.skipsAt + block * SKIP_BYTES + 4 * column;
    return skips[at] | (skips[at + 1] << 8) | (skips[at + 2] << 16) | (skips[at + 3] << 24);
  }

  private enter(block: number): void {
    const { rows, start, postingsBytes } = this.extent;
    const tableBytes = this.lastBlock * SKIP_BYTES;
    const from = this.skipValue(block - 1, 1);
    const to = block < this.lastBlock ? this.skipValue(block, 1) : postingsBytes - tableBytes;
    this.file.open(start + tableBytes + from, to - from, this.reader);
    this.block = block;
    this.leftInBlock = Math.min(BLOCK_ROWS, rows - block * BLOCK_ROWS);
    this.row = this.skipValue(block - 1, 0);
    this.positionsAt = this.skipValue(block - 1, 2);
    this.positionsBytes = 0;
  }

  next(): number {
    if (this.leftInBlock === 0) {
      if (this.block === this.lastBlock) {
        this.row = END;
        return END;
      }
      this.enter(this.block + 1);
    }
    const { reader } = this;
    this.leftInBlock--;
    this.row += reader.number();
    const weights = reader.number();
    this.text = weights >> 1;
    this.label = weights & 1 ? reader.number() : 0;
    this.positionsAt += this.positionsBytes;
    this.positionsBytes = reader.number();
    return this.row;
  }

  /** Moves to the first posting at or past `row`, and decodes no block before that one's. It never moves back. */
  seek(row: number): number {
    if (this.row >= row) return this.row;
    let block = Math.max(0, this.block);
    while (block < this.lastBlock && this.skipValue(block, 0) < row) block++;
    if (block !== this.block) this.enter(block);
    while (this.next() < row);
    return this.row;
  }

  /** Valid until any cursor's positions are opened again. */
  openPositions(): ByteReader {
    const { start, postingsBytes } = this.extent;
    return this.file.open(start + postingsBytes + this.positionsAt, this.positionsBytes, positionsReader);
  }

  /** Appends this posting's occurrences, each multiplied by `scale` and with `tag` added. */
  readOccurrences(into: number[], scale = 1, tag = 0, most = END): void {
    const reader = this.openPositions();
    let position = 0;
    let flags = 0;
    for (let left = most, end = reader.at + this.positionsBytes; reader.at < end && left > 0; left--) {
      const step = reader.number();
      position += step >> 1;
      if (step & 1) flags = reader.number();
      into.push(((position << POSITION_SHIFT) | flags) * scale + tag);
    }
  }
}
