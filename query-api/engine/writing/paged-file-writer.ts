import { closeSync, openSync, rmSync, writeFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { ByteWriter } from "../storage/bytes.js";
import { PAGE_BYTES } from "../storage/page-cache.js";

const FLUSH_BYTES = 256 << 10;

/** Writes what `PagedFile` reads. */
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
