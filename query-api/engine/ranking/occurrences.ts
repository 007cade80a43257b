import type { List } from "../query/vocabulary.js";
import { withRoom } from "../storage/bytes.js";
import { OTHER_FORM, type PostingsCursor } from "../storage/postings.js";
import type { Segment } from "../storage/segment.js";

/** Searches are synchronous, so all readers write to one buffer. It may be replaced by a longer one at any read. */
export const scratch = { occurrences: new Int32Array(4096) };

/** Merges two rising runs that lie side by side. There must be room for a copy of the second one past its end. */
function mergeRuns(values: Int32Array, start: number, middle: number, end: number): void {
  const shift = end - middle;
  for (let at = middle; at < end; at++) values[at + shift] = values[at];
  for (let first = middle - 1, second = end + shift - 1, to = end - 1; second >= end; to--) {
    values[to] = first >= start && values[first] > values[second] ? values[first--] : values[second--];
  }
}

/** Where one word stands, in any of its forms, in the pages of one segment. Pages must come in the order of rows. */
export class OccurrenceReader {
  /** In how many pages, at the most. */
  readonly rows: number = 0;
  private readonly cursors: PostingsCursor[] = [];
  private readonly tags: number[] = [];

  constructor(segment: Segment, lists: List[]) {
    for (const list of lists) {
      if (list.segment !== segment) continue;
      this.cursors.push(segment.cursor(list.entry));
      this.tags.push(list.exact ? 0 : OTHER_FORM);
      this.rows += list.entry.rows;
    }
  }

  /** Writes the first `most` occurrences of each form to `scratch` in rising order. Returns where they end. */
  read(row: number, start: number, most: number): number {
    let end = start;
    for (let form = 0; form < this.cursors.length; form++) {
      const cursor = this.cursors[form];
      if (cursor.seek(row) !== row) continue;
      scratch.occurrences = withRoom(scratch.occurrences, end + 2 * cursor.positionsBytes(cursor.place));
      const middle = end;
      end = cursor.readOccurrences(scratch.occurrences, middle, most, this.tags[form]);
      if (middle > start) mergeRuns(scratch.occurrences, start, middle, end);
    }
    return end;
  }
}
