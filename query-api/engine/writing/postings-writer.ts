import { ByteWriter, withRoom } from "../storage/bytes.js";
import { BLOCK_PAGES, type Extent, SKIP_BYTES, WIDEST, WIDTH_AT, WIDTHS_BYTES } from "../storage/postings.js";
import type { PagedFileWriter } from "./paged-file-writer.js";

const [STEP, FORM, TEXT, LABEL, LENGTH, FIELDS] = [0, 1, 2, 3, 4, 5];
const MOST_BYTES_A_POSTING = 12;
const [MOST_TEXT, MOST_LABEL] = [2 ** WIDEST.text - 1, 2 ** WIDEST.label - 1];

const widths = new Int32Array(FIELDS);

/** Collects one list's postings in rising order of row, writes them, and is then ready for the next list. */
export class PostingsWriter {
  /** The postings' positions, one after the other. They may be written before or after the postings are added. */
  readonly positions = new ByteWriter();
  private readonly skips = new ByteWriter();
  private readonly blocks = new ByteWriter();
  private block = new Int32Array(2 * FIELDS * BLOCK_PAGES);
  private used = 0;
  private pages = 0;
  private lastRow = -1;
  private positionsEnd = 0;

  get isEmpty(): boolean {
    return this.used === 0;
  }

  add(row: number, form: number, text: number, label: number, length: number): void {
    if (row !== this.lastRow && this.pages++ === BLOCK_PAGES) this.skipHere();
    if (this.used + FIELDS > this.block.length) this.block = withRoom(this.block, 2 * this.used);
    const { block, used } = this;
    block[used + STEP] = row - this.lastRow;
    block[used + FORM] = form;
    block[used + TEXT] = Math.min(text, MOST_TEXT);
    block[used + LABEL] = Math.min(label, MOST_LABEL);
    block[used + LENGTH] = length;
    this.used += FIELDS;
    this.positionsEnd += length;
    this.lastRow = row;
  }

  private skipHere(): void {
    this.endBlock();
    this.pages = 1;
    this.skips.uint32(this.lastRow);
    this.skips.uint32(this.blocks.length);
    this.skips.uint32(this.positionsEnd);
  }

  private endBlock(): void {
    const { block, blocks, used } = this;
    for (let field = 0; field < FIELDS; field++) {
      let bits = 0;
      for (let at = field; at < used; at += FIELDS) bits |= block[at];
      widths[field] = 32 - Math.clz32(bits);
    }
    blocks.uint32(
      (widths[STEP] << WIDTH_AT.step) |
        (widths[FORM] << WIDTH_AT.form) |
        (widths[TEXT] << WIDTH_AT.text) |
        (widths[LABEL] << WIDTH_AT.label) |
        (widths[LENGTH] << WIDTH_AT.length),
    );
    blocks.length -= 4 - WIDTHS_BYTES;
    blocks.number(used / FIELDS);
    blocks.reserve((MOST_BYTES_A_POSTING * used) / FIELDS + 4);
    const { words } = blocks;
    let to = blocks.length;
    let pending = 0;
    let pendingBits = 0;
    for (let at = 0; at < used; ) {
      for (let field = 0; field < FIELDS; field++) {
        pending |= block[at++] << pendingBits;
        pendingBits += widths[field];
        words.setInt32(to, pending, true);
        to += pendingBits >> 3;
        pending >>= pendingBits & ~7;
        pendingBits &= 7;
      }
    }
    words.setInt32(to, pending, true);
    blocks.length = to + Math.sign(pendingBits);
    this.used = 0;
  }

  flush(file: PagedFileWriter): Extent {
    this.endBlock();
    const { skips, blocks, positions } = this;
    const extent = {
      start: file.length,
      skips: skips.length / SKIP_BYTES,
      postingsBytes: skips.length + blocks.length,
      positionsBytes: positions.length,
    };
    if (skips.length > 0) file.write(skips.buffer, 0, skips.length);
    file.write(blocks.buffer, 0, blocks.length);
    file.write(positions.buffer, 0, positions.length);
    skips.length = blocks.length = positions.length = this.pages = this.positionsEnd = 0;
    this.lastRow = -1;
    return extent;
  }
}
