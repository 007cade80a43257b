import { compressSync, uncompressSync } from "lz4-napi";
import type { PageTokens } from "../../../schemas/records/tokens.js";
import { ByteReader, ByteWriter } from "./bytes.js";
import type { PagedFile, PagedFileWriter } from "./paged-file.js";

// What a result shows of a page: a header with its address, its title and a table of chunks, and then the chunks.
// Each chunk of passages is compressed alone, so a snippet costs the same on a page of any length.

const CHUNK_BYTES = 3072;
/** A passage shorter than this is shown with the one after it, where that is in the same section. */
const SHORT_PASSAGE = 100;

export interface Passage {
  text: string;
  sectionTitle: string;
  fragment: string;
}

const chunk = new ByteWriter();
const header = new ByteWriter();

const chunks = new ByteWriter();
const text = new ByteWriter();
const NEWLINE = 10;

/** Returns how many bytes it took. */
export function writeStoredPage(page: PageTokens, file: PagedFileWriter): number {
  header.length = chunk.length = chunks.length = text.length = 0;
  text.utf8(page.text);
  const lines = text.view();
  let lineStart = 0;
  header.uint32(0);
  header.text(page.url);
  header.text(page.title);
  let section = -1;
  let previous = 0;
  for (const [passage, position] of page.passages.entries()) {
    const opensSection = page.sectionStarts[section + 1] === passage;
    while (page.sectionStarts[section + 1] === passage) section++;
    const namesSection = opensSection || chunk.length === 0;
    if (chunk.length === 0) {
      header.number(position);
      previous = position;
    }
    chunk.number(2 * (position - previous) + (namesSection ? 1 : 0));
    if (namesSection) {
      chunk.text(page.sectionTitles[section] ?? "");
      chunk.text(page.sectionFragments[section] ?? "");
    }
    const newline = lines.indexOf(NEWLINE, lineStart);
    const lineEnd = newline < 0 ? lines.length : newline;
    chunk.number(lineEnd - lineStart);
    chunk.bytes(lines, lineStart, lineEnd);
    lineStart = Math.min(lineEnd + 1, lines.length);
    previous = position;
    if (chunk.length >= CHUNK_BYTES || passage === page.passages.length - 1) {
      const compressed = compressSync(chunk.view());
      header.number(compressed.length);
      chunks.bytes(compressed);
      chunk.length = 0;
    }
  }
  header.buffer.writeUInt32LE(header.length - 4);
  file.write(header.buffer, 0, header.length);
  file.write(chunks.buffer, 0, chunks.length);
  return header.length + chunks.length;
}

export class StoredPage {
  readonly url: string;
  readonly title: string;
  private readonly table: ByteReader;
  private readonly tableEnd: number;
  private readonly chunksAt: number;

  constructor(
    private readonly file: PagedFile,
    start: number,
  ) {
    const reader = file.open(start, 4);
    const headerLength = reader.buffer.readUInt32LE(reader.at);
    this.table = file.open(start + 4, headerLength, reader);
    this.tableEnd = reader.at + headerLength;
    this.chunksAt = start + 4 + headerLength;
    this.url = reader.text();
    this.title = reader.text();
  }

  /** The passage that holds a position, or the first one for a position before them all. */
  passageAt(position: number): Passage {
    const table = new ByteReader(this.table.buffer, this.table.at);
    let start = this.chunksAt;
    let length = 0;
    let firstPosition = 0;
    while (table.at < this.tableEnd) {
      const next = table.number();
      if (length > 0 && next > position) break;
      firstPosition = next;
      start += length;
      length = table.number();
    }
    if (length === 0) return { text: "", sectionTitle: "", fragment: "" };
    const { buffer, at } = this.file.open(start, length);
    return findPassage(new ByteReader(uncompressSync(buffer.subarray(at, at + length))), position - firstPosition);
  }
}

function findPassage(reader: ByteReader, offset: number): Passage {
  let sectionAt = 0;
  let textAt = 0;
  for (let reached = 0; reader.at < reader.buffer.length; reader.skipText()) {
    const step = reader.number();
    reached += step >> 1;
    if (textAt > 0 && reached > offset) break;
    if (step & 1) {
      sectionAt = reader.at;
      reader.skipText();
      reader.skipText();
    }
    textAt = reader.at;
  }
  reader.at = textAt;
  let text = reader.text();
  if (text.length < SHORT_PASSAGE && reader.at < reader.buffer.length && (reader.number() & 1) === 0) {
    text += ` ${reader.text()}`;
  }
  reader.at = sectionAt;
  return { text, sectionTitle: reader.text(), fragment: reader.text() };
}
