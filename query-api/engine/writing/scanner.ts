import { type ByteReader, ByteWriter, SLACK } from "../storage/bytes.js";
import { PAGE_BYTES, pagesFor } from "../storage/page-cache.js";
import { type PagedFile, type Ranges, SCANNED_BYTES } from "../storage/paged-file.js";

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
