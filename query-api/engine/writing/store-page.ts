import type { PageTokens } from "../../../schemas/records/tokens.js";
import { ByteWriter } from "../storage/bytes.js";
import { HEAD_BYTES } from "../storage/stored-page.js";
import type { PagedFileWriter } from "./paged-file-writer.js";
import type { TextCoder } from "./text-coder.js";

/** A snippet costs the same on a page of any length, since no more than this is walked to find it. */
const BYTES_A_MILESTONE = 384;
const NEWLINE = 10;

const [head, table, passages, passage, text] = Array.from({ length: 5 }, () => new ByteWriter());

const inJson = (value: string) => JSON.stringify(value).slice(1, -1);

function writeSection(title: string, fragment: string): void {
  passage.length = 0;
  if (fragment) passage.utf8(inJson(title));
  const titleBytes = passage.length;
  if (fragment) passage.utf8(inJson(fragment.replace(/[^!-~]+|["<>`]/g, encodeURIComponent)));
  passages.number(titleBytes);
  passages.number(passage.length - titleBytes);
  passages.bytes(passage.buffer, 0, passage.length);
}

function writePassages(page: PageTokens, coder: TextCoder): void {
  text.utf8(page.text);
  const lines = text.view();
  let section = -1;
  for (let number = 0, lineStart = 0, previous = 0, sectionAt = 0, dueAt = 0; number < page.passages.length; number++) {
    const position = page.passages[number];
    const start = passages.length;
    const opensSection = number === 0 || page.sectionStarts[section + 1] === number;
    while (page.sectionStarts[section + 1] === number) section++;
    passages.number(2 * (position - previous) + Number(opensSection));
    if (opensSection) {
      sectionAt = passages.length;
      writeSection(page.sectionTitles[section] ?? "", page.sectionFragments[section] ?? "");
    }
    if (start >= dueAt) {
      for (const value of [position, start, sectionAt]) table.uint32(value);
      dueAt = start + BYTES_A_MILESTONE;
    }
    const newline = lines.indexOf(NEWLINE, lineStart);
    const lineEnd = newline < 0 ? lines.length : newline;
    passage.length = 0;
    coder.write(lines, lineStart, lineEnd, passage);
    passages.number(passage.length);
    passages.bytes(passage.buffer, 0, passage.length);
    lineStart = Math.min(lineEnd + 1, lines.length);
    previous = position;
  }
}

/** Writes what `StoredPage` reads, and returns how many bytes it took. */
export function writeStoredPage(page: PageTokens, coder: TextCoder, file: PagedFileWriter): number {
  table.length = passages.length = text.length = 0;
  writePassages(page, coder);
  head.length = HEAD_BYTES;
  head.utf8(inJson(page.url));
  const urlBytes = head.length - HEAD_BYTES;
  head.utf8(inJson(page.title));
  const lengths = [urlBytes, head.length - HEAD_BYTES - urlBytes, table.length, passages.length];
  for (const [at, length] of lengths.entries()) head.words.setInt32(4 * at, length, true);
  for (const { buffer, length } of [head, table, passages]) file.write(buffer, 0, length);
  return head.length + table.length + passages.length;
}
