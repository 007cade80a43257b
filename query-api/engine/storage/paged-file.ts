import { closeSync, fstatSync, openSync, readSync, rmSync, writeFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { ByteReader, ByteWriter } from "./bytes.js";

/** A file of the serving index is missing, cut short or damaged. The cure is to clear the index and build it again. */
export class CorruptIndex extends Error {
  override name = "CorruptIndex";
}

export const PAGE_BYTES = 4096;
const FLUSH_BYTES = 64 * PAGE_BYTES;
/** The length of the data, and a checksum of the pages' checksums. */
const TRAILER_BYTES = 8;
const MOST_SPARE_PAGES = 1024;

interface Page {
  bytes: Buffer;
  used: boolean;
  /** Its place in its file's table of pages in memory. */
  table: (Page | undefined)[];
  number: number;
}

/** Holds the pages of all files within one budget. A clock hand drops those not used since it last came by. */
export class PageCache {
  private readonly pages: Page[] = [];
  private hand = 0;
  private capacity = 0;
  /** The memory of dropped pages, which a reader may still be looking at, and that which is free for new ones. */
  private readonly dropped: Buffer[] = [];
  readonly free: Buffer[] = [];

  constructor(bytes: number) {
    this.growTo(bytes);
  }

  growTo(bytes: number): void {
    this.capacity = Math.max(this.capacity, Math.ceil(bytes / PAGE_BYTES));
    if (this.pages.length < this.capacity) this.hand = this.pages.length;
  }

  /** To be called only while no reader is in use. It spares the allocator and the collector most of a miss's cost. */
  recycle(): void {
    while (this.dropped.length > 0) this.free.push(this.dropped.pop() as Buffer);
  }

  add(page: Page): void {
    for (let old = this.pages[this.hand]; old; old = this.pages[this.hand]) {
      if (!old.used) {
        old.table[old.number] = undefined;
        if (old.bytes.length === PAGE_BYTES && this.dropped.length + this.free.length < MOST_SPARE_PAGES)
          this.dropped.push(old.bytes);
        break;
      }
      old.used = false;
      this.hand = (this.hand + 1) % this.capacity;
    }
    this.pages[this.hand] = page;
    this.hand = (this.hand + 1) % this.capacity;
  }
}

/** An immutable file, read a page at a time. Each page is checked against its checksum as it comes from disk. */
export class PagedFile {
  readonly length: number;
  private readonly descriptor: number;
  private readonly checksums: Buffer;
  private readonly table: (Page | undefined)[];

  constructor(
    private readonly path: string,
    private readonly cache: PageCache,
  ) {
    this.descriptor = openSync(path, "r");
    try {
      const { size } = fstatSync(this.descriptor);
      if (size < TRAILER_BYTES) throw this.damaged();
      const trailer = this.fromDisk(size - TRAILER_BYTES, TRAILER_BYTES);
      this.length = trailer.readUInt32LE(0);
      const pages = Math.ceil(this.length / PAGE_BYTES);
      if (this.length === 0 || size !== this.length + 4 * pages + TRAILER_BYTES) throw this.damaged();
      this.checksums = this.fromDisk(this.length, 4 * pages);
      if (crc32(this.checksums) !== trailer.readUInt32LE(4)) throw this.damaged();
      this.table = new Array(pages).fill(undefined);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  private damaged(): CorruptIndex {
    return new CorruptIndex(`The index file ${this.path} is damaged.`);
  }

  private fromDisk(start: number, length: number, into?: Buffer): Buffer {
    const room = into && into.length >= length ? into : Buffer.allocUnsafeSlow(length);
    const bytes = room.length === length ? room : room.subarray(0, length);
    if (readSync(this.descriptor, bytes, 0, length, start) !== length) throw this.damaged();
    return bytes;
  }

  /** Whole pages from `first` on, past the cache. */
  checkedPages(first: number, end: number, into?: Buffer): Buffer {
    const start = first * PAGE_BYTES;
    const bytes = this.fromDisk(start, Math.min(Math.ceil(end / PAGE_BYTES) * PAGE_BYTES, this.length) - start, into);
    for (let at = 0, page = first; at < bytes.length; at += PAGE_BYTES, page++) {
      if (crc32(bytes.subarray(at, at + PAGE_BYTES)) !== this.checksums.readUInt32LE(4 * page)) throw this.damaged();
    }
    return bytes;
  }

  page(number: number): Buffer {
    let page = this.table[number];
    if (page) page.used = true;
    else {
      const bytes = this.checkedPages(number, number * PAGE_BYTES + 1, this.cache.free.pop());
      page = { bytes, used: false, table: this.table, number };
      this.cache.add(page);
      this.table[number] = page;
    }
    return page.bytes;
  }

  /** Points a reader at a range. Nothing is copied unless the range crosses pages. */
  open(start: number, length: number, reader = new ByteReader()): ByteReader {
    let number = Math.floor(start / PAGE_BYTES);
    reader.at = start % PAGE_BYTES;
    if (length === 0) return reader;
    if (reader.at + length <= PAGE_BYTES) {
      reader.buffer = this.page(number);
      return reader;
    }
    reader.buffer = Buffer.allocUnsafe(length);
    for (let copied = 0; copied < length; reader.at = 0)
      copied += this.page(number++).copy(reader.buffer, copied, reader.at);
    return reader;
  }

  /** For what is read once and would only push other pages out of the cache. */
  readOnce(start: number, length: number): Buffer {
    const skipped = start % PAGE_BYTES;
    return this.checkedPages((start - skipped) / PAGE_BYTES, start + length).subarray(skipped, skipped + length);
  }

  verify(): void {
    for (let at = 0; at < this.length; at += FLUSH_BYTES) this.readOnce(at, Math.min(FLUSH_BYTES, this.length - at));
  }

  close(): void {
    closeSync(this.descriptor);
  }
}

/** Reads a file from start to end through one buffer. What it opens is valid until a range outside of it is opened. */
export class Scanner {
  private readonly room = Buffer.allocUnsafeSlow(FLUSH_BYTES);
  private window: Buffer = this.room;
  private start = 0;
  private end = 0;

  constructor(private readonly file: PagedFile) {}

  open(start: number, length: number, reader = new ByteReader()): ByteReader {
    if (start < this.start || start + length > this.end) {
      this.start = start - (start % PAGE_BYTES);
      const end = Math.max(start + length, this.start + FLUSH_BYTES);
      this.window = this.file.checkedPages(this.start / PAGE_BYTES, end, this.room);
      this.end = this.start + this.window.length;
    }
    reader.buffer = this.window;
    reader.at = start - this.start;
    return reader;
  }
}

export class PagedFileWriter {
  private readonly descriptor: number;
  private readonly pending = new ByteWriter();
  private readonly checksums = new ByteWriter();
  private flushed = 0;

  constructor(private readonly path: string) {
    this.descriptor = openSync(path, "w");
  }

  get length(): number {
    return this.flushed + this.pending.length;
  }

  write(source: Uint8Array, start = 0, end = source.length): void {
    this.pending.bytes(source, start, end);
    if (this.pending.length >= FLUSH_BYTES) this.flush(this.pending.length - (this.pending.length % PAGE_BYTES));
  }

  /** Pads the file so that a typed array can be laid over what comes next. */
  align(): void {
    this.write(new Uint8Array(-this.length & 7));
  }

  private flush(bytes: number): void {
    const { buffer, length } = this.pending;
    for (let at = 0; at < bytes; at += PAGE_BYTES) {
      this.checksums.uint32(crc32(buffer.subarray(at, Math.min(at + PAGE_BYTES, bytes))));
    }
    writeFileSync(this.descriptor, buffer.subarray(0, bytes));
    buffer.copyWithin(0, bytes, length);
    this.pending.length -= bytes;
    this.flushed += bytes;
  }

  finish(): void {
    this.flush(this.pending.length);
    const checksum = crc32(this.checksums.view());
    this.checksums.uint32(this.flushed);
    this.checksums.uint32(checksum);
    writeFileSync(this.descriptor, this.checksums.view());
    closeSync(this.descriptor);
  }

  abandon(): void {
    closeSync(this.descriptor);
    rmSync(this.path, { force: true });
  }
}
