import { ByteReader, ByteWriter, lastWhere } from "./bytes.js";
import { PAGE_BYTES, type PagedFile, type PagedFileWriter } from "./paged-file.js";
import { withPopularity } from "./sketch.js";

const BLOCK_KEYS = 32;
/** Sorts after every byte of a key. */
const PAST_ALL = "\u0100";

/** Where one key's postings lie in a segment's file. */
export interface Extent {
  rows: number;
  start: number;
  postingsBytes: number;
  positionsBytes: number;
}

export interface Entry extends Extent {
  key: string;
}

export interface DictionaryLayout {
  keys: number;
  blocksAt: number;
  indexAt: number;
  indexBytes: number;
  sketchesAt: number;
}

/** Keys in rising order, in blocks. Each is stored as what it adds to the key before it. */
export class DictionaryWriter {
  private readonly blocks = new ByteWriter();
  private readonly index = new ByteWriter();
  private readonly sketches = new ByteWriter();
  private keys = 0;
  private readonly previous = new ByteWriter();

  add(key: Uint8Array, from: number, to: number, sketch: number, extent: Extent): void {
    const { blocks, previous } = this;
    if (this.keys++ % BLOCK_KEYS === 0) {
      this.index.number(blocks.length);
      this.index.number(to - from);
      this.index.bytes(key, from, to);
      blocks.number(extent.start);
      previous.length = 0;
    }
    const most = Math.min(previous.length, to - from);
    let shared = 0;
    while (shared < most && previous.buffer[shared] === key[from + shared]) shared++;
    blocks.number(shared);
    blocks.number(to - from - shared);
    blocks.bytes(key, from + shared, to);
    blocks.number(extent.rows);
    blocks.number(extent.postingsBytes);
    blocks.number(extent.positionsBytes);
    this.sketches.uint32(withPopularity(sketch, extent.rows));
    previous.length = shared;
    previous.bytes(key, from + shared, to);
  }

  finish(file: PagedFileWriter): DictionaryLayout {
    const blocksAt = file.length;
    file.write(this.blocks.view());
    const indexAt = file.length;
    file.write(this.index.view());
    file.align();
    const sketchesAt = file.length;
    file.write(this.sketches.view());
    return { keys: this.keys, blocksAt, indexAt, indexBytes: this.index.length, sketchesAt };
  }
}

/** Only each block's first key is kept in memory. */
export class Dictionary {
  private readonly index: Buffer;
  private readonly firstKeyAt: Uint32Array;
  private readonly blockAt: Uint32Array;

  constructor(
    private readonly file: PagedFile,
    private readonly layout: DictionaryLayout,
  ) {
    const blocks = Math.ceil(layout.keys / BLOCK_KEYS);
    this.index = Buffer.from(file.readOnce(layout.indexAt, layout.indexBytes));
    this.firstKeyAt = new Uint32Array(blocks);
    this.blockAt = new Uint32Array(blocks + 1).fill(layout.indexAt);
    const reader = new ByteReader(this.index);
    for (let block = 0; block < blocks; block++) {
      this.blockAt[block] = layout.blocksAt + reader.number();
      this.firstKeyAt[block] = reader.at;
      reader.skipText();
    }
  }

  get size(): number {
    return this.layout.keys;
  }

  openBlock(block: number, reader: ByteReader): void {
    this.file.open(this.blockAt[block], this.blockAt[block + 1] - this.blockAt[block], reader);
  }

  /** A cursor on the first key that is not less than `key`. */
  private seek(key: string, cursor: DictionaryCursor): DictionaryCursor {
    const reader = new ByteReader(this.index);
    const block = lastWhere(this.firstKeyAt.length, (place) => {
      reader.at = this.firstKeyAt[place];
      const length = reader.number();
      return compare(this.index, reader.at, length, key) <= 0;
    });
    cursor.moveTo(this, Math.max(0, block) * BLOCK_KEYS);
    while (!cursor.ended && cursor.isBefore(key)) cursor.next();
    return cursor;
  }

  get(key: string): Entry | undefined {
    const entry = this.withPrefix(key, 1)[0];
    return entry?.key === key ? entry : undefined;
  }

  withPrefix(prefix: string, limit = Number.POSITIVE_INFINITY): Entry[] {
    const entries: Entry[] = [];
    const cursor = this.seek(prefix, sharedCursor);
    for (; !cursor.ended && entries.length < limit && cursor.startsWith(prefix); cursor.next())
      entries.push(cursor.entry());
    return entries;
  }

  /** For more entries than should be held at once. */
  forEach(prefix: string, visit: (entry: Entry) => void): void {
    const cursor = this.seek(prefix, new DictionaryCursor());
    for (; !cursor.ended && cursor.startsWith(prefix); cursor.next()) visit(cursor.entry());
  }

  sketchAt(ordinal: number): number {
    const start = this.layout.sketchesAt + 4 * ordinal;
    return this.file.page(Math.floor(start / PAGE_BYTES)).readInt32LE(start % PAGE_BYTES);
  }

  at(ordinal: number): Entry {
    return sharedCursor.moveTo(this, ordinal).entry();
  }

  /** Calls `visit` with the sketch and ordinal of each key that starts with `prefix`. */
  sift(prefix: string, visit: (sketch: number, ordinal: number) => void): void {
    let { ordinal } = this.seek(prefix, sharedCursor);
    if (sharedCursor.ended || !sharedCursor.startsWith(prefix)) return;
    for (const end = this.seek(prefix + PAST_ALL, sharedCursor).ordinal; ordinal < end; ) {
      const start = this.layout.sketchesAt + 4 * ordinal;
      const { buffer, byteOffset, length } = this.file.page(Math.floor(start / PAGE_BYTES));
      const sketches = new Int32Array(buffer, byteOffset, length >> 2);
      for (let at = (start % PAGE_BYTES) >> 2; at < sketches.length && ordinal < end; at++, ordinal++) {
        if (sketches[at] !== 0) visit(sketches[at], ordinal);
      }
    }
  }
}

function compare(bytes: Uint8Array, start: number, length: number, key: string): number {
  const common = Math.min(length, key.length);
  for (let at = 0; at < common; at++) {
    const difference = bytes[start + at] - key.charCodeAt(at);
    if (difference !== 0) return difference;
  }
  return length - key.length;
}

/** Walks a dictionary in order. It makes no string until `entry` is called. */
export class DictionaryCursor implements Extent {
  ordinal = 0;
  private dictionary!: Dictionary;
  private readonly reader = new ByteReader();
  readonly key = new ByteWriter();
  rows = 0;
  start = 0;
  postingsBytes = 0;
  positionsBytes = 0;

  get ended(): boolean {
    return this.ordinal >= this.dictionary.size;
  }

  moveTo(dictionary: Dictionary, ordinal: number): this {
    this.dictionary = dictionary;
    this.ordinal = ordinal - (ordinal % BLOCK_KEYS) - 1;
    while (this.ordinal < ordinal) this.next();
    return this;
  }

  next(): void {
    const { reader } = this;
    this.ordinal++;
    if (this.ended) return;
    if (this.ordinal % BLOCK_KEYS === 0) {
      this.dictionary.openBlock(this.ordinal / BLOCK_KEYS, reader);
      this.start = reader.number();
    } else this.start += this.postingsBytes + this.positionsBytes;
    this.key.length = reader.number();
    const added = reader.number();
    this.key.bytes(reader.buffer, reader.at, reader.at + added);
    reader.at += added;
    this.rows = reader.number();
    this.postingsBytes = reader.number();
    this.positionsBytes = reader.number();
  }

  compareTo({ key: other }: DictionaryCursor): number {
    const { buffer, length } = this.key;
    for (let at = 0; at < length && at < other.length; at++) {
      if (buffer[at] !== other.buffer[at]) return buffer[at] - other.buffer[at];
    }
    return length - other.length;
  }

  sketch(): number {
    return this.dictionary.sketchAt(this.ordinal);
  }

  isBefore(key: string): boolean {
    return compare(this.key.buffer, 0, this.key.length, key) < 0;
  }

  startsWith(prefix: string): boolean {
    return compare(this.key.buffer, 0, Math.min(prefix.length, this.key.length), prefix) === 0;
  }

  entry(): Entry {
    const { rows, start, postingsBytes, positionsBytes } = this;
    return { key: this.key.buffer.toString("latin1", 0, this.key.length), rows, start, postingsBytes, positionsBytes };
  }
}

/** Look-ups are synchronous and never nest, so they share one cursor. */
const sharedCursor = new DictionaryCursor();
