import { closeSync, fstatSync, openSync, readSync, rmSync, writeFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { type ByteReader, ByteWriter } from "./bytes.js";
import { PAGE_BITS, PAGE_BYTES, type PageCache, pagesFor, SLACK } from "./page-cache.js";

/** A file of the serving index is missing, cut short or damaged. The cure is to clear the index and build it again. */
export class CorruptIndex extends Error {
  override name = "CorruptIndex";
}

const FLUSH_BYTES = 256 << 10;
const SCANNED_BYTES = 64 << 10;
/** The length of the data, and a checksum of the pages' checksums. */
const TRAILER_BYTES = 8;

/** Points a reader at a range of a file, which is followed by `SLACK` bytes of no meaning. */
export interface Ranges {
  open(start: number, length: number, reader: ByteReader): ByteReader;
}

/** An immutable file, read a page at a time. Each page is checked against its checksum as it comes from disk. */
export class PagedFile implements Ranges {
  readonly length: number;
  private readonly descriptor: number;
  private readonly checksums: Buffer;
  /** For each page, its frame in the cache plus one. */
  private readonly frames: Int32Array;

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
      const pages = pagesFor(this.length);
      if (this.length === 0 || size !== this.length + 4 * pages + TRAILER_BYTES) throw this.damaged();
      this.checksums = this.fromDisk(this.length, 4 * pages);
      if (crc32(this.checksums) !== trailer.readUInt32LE(4)) throw this.damaged();
      this.frames = new Int32Array(pages);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  private damaged(): CorruptIndex {
    return new CorruptIndex(`The index file ${this.path} is damaged.`);
  }

  private fromDisk(start: number, length: number, into: Buffer = Buffer.allocUnsafeSlow(length), at = 0): Buffer {
    if (readSync(this.descriptor, into, at, length, start) !== length) throw this.damaged();
    return into;
  }

  /** Reads whole pages past the cache, as far as the file has them, and returns how many bytes that was. */
  readPages(first: number, pages: number, into: Buffer, at = 0): number {
    const length = Math.min(pages * PAGE_BYTES, this.length - first * PAGE_BYTES);
    this.fromDisk(first * PAGE_BYTES, length, into, at);
    for (let done = 0, page = first; done < length; done += PAGE_BYTES, page++) {
      const bytes = new Uint8Array(into.buffer, into.byteOffset + at + done, Math.min(PAGE_BYTES, length - done));
      if (crc32(bytes) !== this.checksums.readUInt32LE(4 * page)) throw this.damaged();
    }
    return length;
  }

  /** Where a page lies in the cache, or -1 if the search in hand has filled all of it. */
  private placeOf(page: number): number {
    const frame = this.frames[page];
    return frame > 0 ? this.cache.use(frame - 1) : this.fetch(page);
  }

  private fetch(page: number): number {
    const { cache } = this;
    const frame = cache.vacate();
    if (frame < 0) return -1;
    this.readPages(page, 1, cache.bytes, frame * PAGE_BYTES);
    return cache.assign(frame, this.frames, page);
  }

  /** The range stays valid until the cache's next turn. Nothing is copied unless it crosses pages. */
  open(start: number, length: number, reader: ByteReader): ByteReader {
    const skipped = start & (PAGE_BYTES - 1);
    const place = skipped + length <= PAGE_BYTES ? this.placeOf(start >>> PAGE_BITS) : -1;
    if (place < 0) return this.gather(start, length, reader);
    return reader.point(this.cache.bytes, place + skipped, this.cache.words);
  }

  private gather(start: number, length: number, reader: ByteReader): ByteReader {
    const { cache } = this;
    const room = cache.lend(length);
    if (room < 0) return reader.point(this.pagesAround(start, length), start % PAGE_BYTES);
    for (let done = 0; done < length; ) {
      const skipped = (start + done) % PAGE_BYTES;
      const piece = Math.min(length - done, PAGE_BYTES - skipped);
      const place = this.placeOf((start + done) >>> PAGE_BITS);
      if (place < 0) cache.bytes.set(this.readOnce(start + done, piece), room + done);
      else cache.bytes.copyWithin(room + done, place + skipped, place + skipped + piece);
      done += piece;
    }
    return reader.point(cache.bytes, room, cache.words);
  }

  private pagesAround(start: number, length: number): Buffer {
    const pages = pagesFor((start % PAGE_BYTES) + length);
    const bytes = Buffer.allocUnsafeSlow(pages * PAGE_BYTES + SLACK);
    this.readPages(start >>> PAGE_BITS, pages, bytes);
    return bytes;
  }

  /** For what is read once and would only push other pages out of the cache. */
  readOnce(start: number, length: number): Buffer {
    return this.pagesAround(start, length).subarray(start % PAGE_BYTES, (start % PAGE_BYTES) + length);
  }

  verify(): void {
    const [room, pages] = [Buffer.allocUnsafeSlow(SCANNED_BYTES), pagesFor(SCANNED_BYTES)];
    for (let page = 0; page < this.frames.length; page += pages) this.readPages(page, pages, room);
  }

  close(): void {
    closeSync(this.descriptor);
  }
}

/** Reads a file from start to end through one buffer. What it opens is valid until a range outside of it is opened. */
export class Scanner implements Ranges {
  private readonly window = new ByteWriter();
  private start = 0;
  private end = 0;

  constructor(private readonly file: PagedFile) {}

  open(start: number, length: number, reader: ByteReader): ByteReader {
    const { window } = this;
    if (start < this.start || start + length > this.end) {
      this.start = start - (start % PAGE_BYTES);
      const pages = pagesFor(Math.min(this.file.length, start + Math.max(length, SCANNED_BYTES)) - this.start);
      window.reserve(pages * PAGE_BYTES + SLACK);
      this.end = this.start + this.file.readPages(this.start / PAGE_BYTES, pages, window.buffer);
    }
    return reader.point(window.buffer, start - this.start, window.words);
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
