import { FLAGS_MASK, POSITION_SHIFT } from "../../../schemas/records/tokens.js";
import { ByteReader, ByteWriter } from "./bytes.js";
import type { Extent } from "./dictionary.js";
import type { PagedFile, PagedFileWriter } from "./paged-file.js";

// One key's data is a skip table, blocks of postings, and then the positions, which most searches never read.
// A posting is a row, how much the key weighs in its text and in its labels, and the length of its positions.

const BLOCK_ROWS = 32;
/** For each block but the last: its last row, and where its postings and its positions end. */
const SKIP_BYTES = 12;
/** A posting's second number is its text weight above these: whether a label follows, and a short length. */
const HAS_LABEL = 4;
const SHORT_LENGTH = 3;
const TEXT_SHIFT = 3;
/** The bytes of a posting whose text weight takes two and whose other numbers take one. */
const LONGEST_COMMON = 5;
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
  private readonly postings = new ByteWriter();
  /** The postings' positions, one after the other. They may be written before or after the postings are added. */
  readonly positions = new ByteWriter();
  private lastRow = 0;
  private positionsEnd = 0;

  private startBlockIfDue(postingsEnd: number): void {
    if (this.rows === 0 || this.rows % BLOCK_ROWS !== 0) return;
    this.skips.uint32(this.lastRow);
    this.skips.uint32(postingsEnd);
    this.skips.uint32(this.positionsEnd);
  }

  add(row: number, text: number, label: number, length: number): void {
    this.startBlockIfDue(this.postings.length);
    this.postings.number(row - this.lastRow);
    const short = length <= SHORT_LENGTH ? length : 0;
    this.postings.number((text << TEXT_SHIFT) | (label > 0 ? HAS_LABEL : 0) | short);
    if (label > 0) this.postings.number(label);
    if (short === 0) this.postings.number(length);
    this.positionsEnd += length;
    this.lastRow = row;
    this.rows++;
  }

  /** Adds all of another segment's postings, their rows moved up by `shift`. All but the first are copied as bytes. */
  append(reader: ByteReader, { rows, postingsBytes, positionsBytes }: Extent, shift: number): void {
    const end = reader.at + postingsBytes;
    reader.at += (Math.ceil(rows / BLOCK_ROWS) - 1) * SKIP_BYTES;
    let row = shift + reader.number();
    const start = reader.at;
    this.startBlockIfDue(this.postings.length);
    this.postings.number(row - this.lastRow);
    for (;;) {
      const weights = reader.number();
      if (weights & HAS_LABEL) reader.number();
      this.positionsEnd += weights & SHORT_LENGTH || reader.number();
      this.lastRow = row;
      this.rows++;
      if (reader.at >= end) break;
      this.startBlockIfDue(this.postings.length + reader.at - start);
      row += reader.number();
    }
    this.postings.bytes(reader.buffer, start, end);
    this.positions.bytes(reader.buffer, end, end + positionsBytes);
  }

  flush(file: PagedFileWriter): Extent {
    const { skips, postings, positions, rows } = this;
    const extent = {
      rows,
      start: file.length,
      postingsBytes: skips.length + postings.length,
      positionsBytes: positions.length,
    };
    if (skips.length > 0) file.write(skips.buffer, 0, skips.length);
    file.write(postings.buffer, 0, postings.length);
    file.write(positions.buffer, 0, positions.length);
    skips.length = postings.length = positions.length = this.rows = this.lastRow = this.positionsEnd = 0;
    return extent;
  }
}

/** An occurrence as it is read has one more flag than a record's, for a form other than the one that was typed. */
export const OTHER_FORM = 1 << POSITION_SHIFT;
export const READ_SHIFT = POSITION_SHIFT + 1;

/** Where `decodeBlock` leaves its postings, each as this many numbers: its row, its text weight and its label weight. */
export const DECODED = 3;
export const decoded = new Int32Array(DECODED * BLOCK_ROWS);

const positionsReader = new ByteReader();

/** Walks one key's postings. It starts before the first of them. */
export class PostingsCursor {
  row = -1;
  text = 0;
  label = 0;
  positionsBytes = 0;
  positionsAt = 0;
  private block = -1;
  private leftInBlock = 0;
  private readonly lastBlock: number;
  private readonly skips: Buffer;
  private readonly skipsAt: number;
  private readonly reader = new ByteReader();

  constructor(
    private readonly file: Pick<PagedFile, "open">,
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
    this.text = weights >> TEXT_SHIFT;
    this.label = weights & HAS_LABEL ? reader.number() : 0;
    this.positionsAt += this.positionsBytes;
    this.positionsBytes = weights & SHORT_LENGTH || reader.number();
    return this.row;
  }

  /** For a cursor that is moved in no other way. Returns how much of `decoded` it filled, which is 0 at the end. */
  decodeBlock(): number {
    if (this.block === this.lastBlock) return 0;
    this.enter(this.block + 1);
    const { buffer } = this.reader;
    const into = decoded;
    const end = DECODED * this.leftInBlock;
    const last = buffer.length - LONGEST_COMMON;
    let from = this.reader.at;
    for (let at = 0, row = this.row; at < end; at += DECODED) {
      if (from <= last) {
        // Whether each part is there cannot be foreseen, so the common case is read without a branch.
        const step = buffer[from];
        const first = buffer[from + 1];
        const isLong = first >> 7;
        const second = buffer[from + 2] & -isLong;
        const labelAt = from + 2 + isLong;
        const hasLabel = (first & HAS_LABEL) >> 2;
        const label = buffer[labelAt] & -hasLabel;
        const hasLength = ((first & SHORT_LENGTH) - 1) >>> 31;
        if ((step | second | label | (buffer[labelAt + hasLabel] & -hasLength)) < 128) {
          row += step;
          into[at] = row;
          into[at + 1] = ((first & 127) | (second << 7)) >> TEXT_SHIFT;
          into[at + 2] = label;
          from = labelAt + hasLabel + hasLength;
          continue;
        }
      }
      this.reader.at = from;
      this.row = row;
      row = into[at] = this.next();
      into[at + 1] = this.text;
      into[at + 2] = this.label;
      from = this.reader.at;
    }
    return end;
  }

  /** Moves to the first posting at or past `row`, and decodes no block before that one's. It never moves back. */
  seek(row: number): number {
    if (this.row >= row) return this.row;
    let block = Math.max(0, this.block);
    while (block + 16 < this.lastBlock && this.skipValue(block + 16, 0) < row) block += 16;
    while (block < this.lastBlock && this.skipValue(block, 0) < row) block++;
    if (block !== this.block) this.enter(block);
    while (this.next() < row);
    return this.row;
  }

  /** Writes up to `most` of this posting's occurrences from `start` on, and returns where they end. */
  readOccurrences(into: Int32Array, start: number, most: number, tag: number): number {
    const { extent, positionsBytes } = this;
    // No occurrence takes more bytes than this, and a long list that is not needed whole is not fetched whole.
    const length = Math.min(positionsBytes, 5 * most);
    const reader = this.file.open(extent.start + extent.postingsBytes + this.positionsAt, length, positionsReader);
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
