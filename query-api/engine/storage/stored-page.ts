import { ByteReader, type Run, runOf } from "./bytes.js";
import type { PagedFile } from "./paged-file.js";

// What a result shows of a page: its address, its title, a table of milestones, and its passages in the codebook's symbols.
// A passage starts with the step from the position of the one before it and, if it opens a section, that section's title
// and fragment. All but the passages is stored as it stands in a JSON string.

/** The lengths of the address, the title, the table and the passages. */
export const HEAD_BYTES = 16;
/** A milestone is a passage's position, and where it and its section start among the passages. */
const MILESTONE_BYTES = 12;
/** The longest that a number can be. */
const NUMBER_BYTES = 5;

const reader = new ByteReader();
const NOTHING = runOf("");

/** Its runs are valid until the cache's next turn. */
export class StoredPage {
  readonly url: Run;
  readonly titleJson: Run;
  /** Of the passage that was last opened. Both are empty where no link can lead to its section. */
  sectionTitle = NOTHING;
  fragment = NOTHING;
  private readonly tableAt: number;
  private readonly passagesAt: number;
  private readonly end: number;

  constructor(
    private readonly file: PagedFile,
    start: number,
  ) {
    file.open(start, HEAD_BYTES, reader);
    const urlBytes = reader.int32();
    const namesBytes = urlBytes + reader.int32();
    this.tableAt = start + HEAD_BYTES + namesBytes;
    this.passagesAt = this.tableAt + reader.int32();
    this.end = this.passagesAt + reader.int32();
    this.url = file.open(start + HEAD_BYTES, namesBytes, reader).run(urlBytes);
    this.titleJson = reader.run(namesBytes - urlBytes);
  }

  get title(): string {
    const { words, at, length } = this.titleJson;
    return JSON.parse(`"${Buffer.from(words.buffer, words.byteOffset + at, length)}"`);
  }

  /** Points a reader at the passage that holds a position, or else at the first. Returns the passage's length. */
  openPassage(position: number, into: ByteReader): number {
    if (this.end === this.passagesAt) return 0;
    const milestone = this.milestoneBefore(position);
    let reached = milestone.int32();
    let at = this.passagesAt + milestone.int32();
    let sectionAt = this.passagesAt + milestone.int32();
    let length = -1;
    let start = 0;
    for (; at < this.end; at = start + length) {
      let first = this.file.open(at, 3 * NUMBER_BYTES, reader).at;
      const step = reader.number();
      if (length >= 0) reached += step >> 1;
      if (length >= 0 && reached > position) break;
      if (step & 1) {
        sectionAt = at + reader.at - first;
        at += reader.number() + reader.number() + reader.at - first;
        first = this.file.open(at, NUMBER_BYTES, reader).at;
      }
      length = reader.number();
      start = at + reader.at - first;
    }
    this.readSection(sectionAt);
    this.file.open(start, length, into);
    return length;
  }

  private milestoneBefore(position: number): ByteReader {
    const { file, tableAt } = this;
    let low = 0;
    for (let high = (this.passagesAt - tableAt) / MILESTONE_BYTES - 1; low < high; ) {
      const middle = (low + high + 1) >> 1;
      if (file.open(tableAt + middle * MILESTONE_BYTES, 4, reader).int32() <= position) low = middle;
      else high = middle - 1;
    }
    return file.open(tableAt + low * MILESTONE_BYTES, MILESTONE_BYTES, reader);
  }

  private readSection(start: number): void {
    const { at: first } = this.file.open(start, 2 * NUMBER_BYTES, reader);
    const titleBytes = reader.number();
    const bytes = titleBytes + reader.number();
    if (bytes > 0) this.file.open(start + reader.at - first, bytes, reader);
    this.sectionTitle = reader.run(titleBytes);
    this.fragment = reader.run(bytes - titleBytes);
  }
}
