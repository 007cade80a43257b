import { ByteReader, ByteWriter } from "./bytes.js";
import { PAGE_BYTES } from "./page-cache.js";
import type { PagedFile, Ranges } from "./paged-file.js";
import { type Extent, SKIP_BYTES } from "./postings.js";

// Keys in rising order, in blocks. Each is stored as what it adds to the key before it, and then how many pages have it.
// The last key of a list also has the list's sizes.

export const BLOCK_KEYS = 32;
/** Sorts after every byte of UTF-8. */
const PAST_ALL = "\xff";

/** One list, with the key of each of its forms and how many pages have that. */
export interface Entry extends Extent {
  keys: string[];
  pages: number[];
}

export interface DictionaryLayout {
  keys: number;
  blocksAt: number;
  indexAt: number;
  indexBytes: number;
  sketchesAt: number;
}

const reader = new ByteReader();

/** Only each block's first key is kept in memory. */
export class Dictionary {
  private readonly index: ByteReader;
  private readonly firstKeyAt: Int32Array;
  private readonly blockAt: Int32Array;
  /** Look-ups are synchronous and never nest, so they share it. */
  private readonly cursor: DictionaryCursor;

  constructor(
    private readonly file: PagedFile,
    private readonly layout: DictionaryLayout,
  ) {
    const blocks = Math.ceil(layout.keys / BLOCK_KEYS);
    const index = new ByteReader().point(Buffer.from(file.readOnce(layout.indexAt, layout.indexBytes)));
    this.index = index;
    this.firstKeyAt = new Int32Array(blocks);
    this.blockAt = new Int32Array(blocks + 1).fill(layout.indexAt);
    for (let block = 0; block < blocks; block++) {
      this.blockAt[block] = layout.blocksAt + index.number();
      this.firstKeyAt[block] = index.at;
      index.skipText();
    }
    this.cursor = new DictionaryCursor(this, file);
  }

  get size(): number {
    return this.layout.keys;
  }

  openBlock(block: number, from: Ranges, into: ByteReader): void {
    from.open(this.blockAt[block], this.blockAt[block + 1] - this.blockAt[block], into);
  }

  /** The cursor, on the first key that is not less than `key`. */
  private seek(key: string): DictionaryCursor {
    const { index, firstKeyAt, cursor } = this;
    sought.length = 0;
    sought.binary(key);
    let low = 0;
    for (let high = firstKeyAt.length - 1; low < high; ) {
      const middle = (low + high + 1) >> 1;
      index.at = firstKeyAt[middle];
      const length = index.number();
      if (compare(index.buffer, index.at, length, sought) <= 0) low = middle;
      else high = middle - 1;
    }
    cursor.moveTo(low * BLOCK_KEYS);
    while (!cursor.ended && compare(cursor.key.buffer, 0, cursor.key.length, sought) < 0) cursor.next();
    return cursor;
  }

  /** For a key that is no term. */
  get(key: string): Entry | undefined {
    const cursor = this.seek(key);
    return cursor.startsWith(sought) && cursor.key.length === key.length ? cursor.takeEntry() : undefined;
  }

  /** The prefix must not start inside a list. */
  withPrefix(prefix: string, limit = Number.POSITIVE_INFINITY): Entry[] {
    const entries: Entry[] = [];
    const cursor = this.seek(prefix);
    while (entries.length < limit && cursor.startsWith(sought)) entries.push(cursor.takeEntry());
    return entries;
  }

  /** For more entries than should be held at once. `visit` must not look in a dictionary. */
  forEach(prefix: string, visit: (entry: Entry) => void): void {
    for (const cursor = this.seek(prefix); cursor.startsWith(sought); ) visit(cursor.takeEntry());
  }

  sketchAt(ordinal: number, from: Ranges): number {
    return from.open(this.layout.sketchesAt + 4 * ordinal, 4, reader).int32();
  }

  keyAt(ordinal: number): string {
    return this.cursor.moveTo(ordinal).keyText();
  }

  /** Calls `visit` with the sketch and ordinal of each key that starts with `prefix`. */
  sift(prefix: string, visit: (sketch: number, ordinal: number) => void): void {
    let { ordinal } = this.seek(prefix);
    if (!this.cursor.startsWith(sought)) return;
    for (const end = this.seek(prefix + PAST_ALL).ordinal; ordinal < end; ) {
      const start = this.layout.sketchesAt + 4 * ordinal;
      const bytes = Math.min(4 * (end - ordinal), PAGE_BYTES - (start % PAGE_BYTES));
      const { words, at: first } = this.file.open(start, bytes, reader);
      for (let at = first; at < first + bytes; at += 4, ordinal++) {
        const sketch = words.getInt32(at, true);
        if (sketch !== 0) visit(sketch, ordinal);
      }
    }
  }
}

/** The key of the last seek. */
const sought = new ByteWriter();

export function compare(bytes: Buffer, start: number, length: number, key: ByteWriter): number {
  const { buffer } = key;
  const common = Math.min(length, key.length);
  for (let at = 0; at < common; at++) {
    const difference = bytes[start + at] - buffer[at];
    if (difference !== 0) return difference;
  }
  return length - key.length;
}

/** Walks a dictionary's keys in order, and makes no string until it is asked for one. */
export class DictionaryCursor implements Extent {
  ordinal = 0;
  ended = false;
  private readonly reader = new ByteReader();
  readonly key = new ByteWriter();
  pages = 0;
  start = 0;
  skips = 0;
  /** 0 for all but the last key of a list. */
  postingsBytes = 0;
  positionsBytes = 0;

  constructor(
    private readonly dictionary: Dictionary,
    private readonly file: Ranges,
  ) {}

  moveTo(ordinal: number): this {
    this.ordinal = ordinal - (ordinal % BLOCK_KEYS) - 1;
    while (this.ordinal < ordinal) this.next();
    return this;
  }

  next(): void {
    const { reader } = this;
    this.ended = ++this.ordinal >= this.dictionary.size;
    if (this.ended) return;
    if (this.ordinal % BLOCK_KEYS === 0) {
      this.dictionary.openBlock(this.ordinal / BLOCK_KEYS, this.file, reader);
      this.start = reader.number();
    } else this.start += this.postingsBytes + this.positionsBytes;
    this.key.length = reader.number();
    const added = reader.number();
    this.key.bytes(reader.buffer, reader.at, reader.at + added);
    reader.at += added;
    this.pages = reader.number();
    this.postingsBytes = reader.number();
    this.positionsBytes = this.postingsBytes > 0 ? reader.number() : 0;
    this.skips = this.postingsBytes > SKIP_BYTES ? reader.number() : 0;
  }

  startsWith(prefix: ByteWriter): boolean {
    return !this.ended && compare(this.key.buffer, 0, Math.min(prefix.length, this.key.length), prefix) === 0;
  }

  keyText(): string {
    return this.key.buffer.toString("latin1", 0, this.key.length);
  }

  /** Reads on to the end of the list, and moves past it. */
  takeEntry(): Entry {
    const keys = [this.keyText()];
    const pages = [this.pages];
    while (this.postingsBytes === 0) {
      this.next();
      keys.push(this.keyText());
      pages.push(this.pages);
    }
    const { start, skips, postingsBytes, positionsBytes } = this;
    this.next();
    return { start, skips, postingsBytes, positionsBytes, keys, pages };
  }
}
