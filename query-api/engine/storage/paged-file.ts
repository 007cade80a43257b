import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { crc32 } from "node:zlib";
import type { ByteReader } from "./bytes.js";
import { PAGE_BITS, PAGE_BYTES, type PageCache, pagesFor } from "./page-cache.js";

/** A file of the serving index is missing, cut short or damaged. The cure is to clear the index and build it again. */
export class CorruptIndex extends Error {
  override name = "CorruptIndex";
}

/** How much is read at once where a file is read from start to end. */
export const SCANNED_BYTES = 64 << 10;
/** A file is its data, each page's checksum, and then the length of the data and a checksum of the checksums. */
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
    const { buffer, at } = cache.borrow(length, reader);
    for (let done = 0; done < length; ) {
      const skipped = (start + done) % PAGE_BYTES;
      const place = this.placeOf((start + done) >>> PAGE_BITS);
      const piece = place < 0 ? length - done : Math.min(length - done, PAGE_BYTES - skipped);
      if (place < 0) buffer.set(this.readOnce(start + done, piece), at + done);
      else buffer.set(new Uint8Array(cache.words.buffer, place + skipped, piece), at + done);
      done += piece;
    }
    return reader;
  }

  /** For what is read once and would only push other pages out of the cache. */
  readOnce(start: number, length: number): Buffer {
    const skipped = start % PAGE_BYTES;
    const bytes = Buffer.allocUnsafeSlow(pagesFor(skipped + length) * PAGE_BYTES);
    this.readPages(start >>> PAGE_BITS, bytes.length / PAGE_BYTES, bytes);
    return bytes.subarray(skipped, skipped + length);
  }

  verify(): void {
    const [room, pages] = [Buffer.allocUnsafeSlow(SCANNED_BYTES), pagesFor(SCANNED_BYTES)];
    for (let page = 0; page < this.frames.length; page += pages) this.readPages(page, pages, room);
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
