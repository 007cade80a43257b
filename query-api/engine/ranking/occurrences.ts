import { MOST_BYTES_AN_OCCURRENCE } from "../../../schemas/records/tokens.js";
import { LIKENESS, type List } from "../query/vocabulary.js";
import { ByteReader } from "../storage/bytes.js";
import { OTHER_FORM, readOccurrences } from "../storage/positions.js";
import type { PostingsCursor } from "../storage/postings.js";
import type { Segment } from "../storage/segment.js";

/**
 * Searches are synchronous, so all readers write to one buffer. It never grows, which lets V8 treat it as a constant, and
 * what no page has reached takes no memory. A merge needs as much room again as it has filled.
 */
const ROOM = 2 ** 23;
export const scratch = new Int32Array(2 * ROOM);

const positions = new ByteReader();

/** Merges two rising runs that lie side by side. */
function mergeRuns(start: number, middle: number, end: number): void {
  const shift = end - middle;
  for (let at = middle; at < end; at++) scratch[at + shift] = scratch[at];
  let first = middle - 1;
  let to = end - 1;
  for (let second = end + shift - 1; second >= end; second--) {
    const value = scratch[second];
    while (first >= start && scratch[first] > value) scratch[to--] = scratch[first--];
    scratch[to--] = value;
  }
}

/** Where one word stands in the pages of one segment. Pages must come in the order of rows. */
export class OccurrenceReader {
  /** In how many pages, at the most. */
  readonly rows: number = 0;
  private readonly lists: List[] = [];
  private readonly cursors: PostingsCursor[] = [];

  constructor(
    private readonly segment: Segment,
    lists: List[],
    private readonly leastLikeness = LIKENESS.otherForm,
  ) {
    for (const list of lists) {
      if (list.segment !== segment) continue;
      this.lists.push(list);
      this.rows += list.postings;
    }
  }

  /** Writes the first `most` occurrences of each form to `scratch` in rising order. Returns where they end. */
  read(row: number, start: number, most: number): number {
    const { lists, cursors } = this;
    for (let at = 0; at < lists.length; at++) {
      if (at === cursors.length) cursors.push(this.segment.cursor(lists[at]));
      if (cursors[at].seek(row) === row) return this.readForms(cursors[at], lists[at].likeness, start, most);
    }
    return start;
  }

  private readForms(cursor: PostingsCursor, likenesses: number[], start: number, most: number): number {
    let end = start;
    cursor.firstForm();
    do {
      const likeness = likenesses[cursor.form];
      if (likeness < this.leastLikeness) continue;
      // A long run that is not needed whole is not fetched whole.
      const bytes = Math.min(cursor.positionsBytes, MOST_BYTES_AN_OCCURRENCE * most);
      const middle = end;
      const tag = likeness === LIKENESS.otherForm ? OTHER_FORM : 0;
      this.segment.file.open(cursor.positionsAt, bytes, positions);
      end = readOccurrences(positions, bytes, scratch, middle, Math.min(ROOM, middle + most), tag);
      if (middle > start) mergeRuns(start, middle, end);
    } while (cursor.nextForm());
    return end;
  }
}
