import { withRoom } from "../storage/bytes.js";
import type { SegmentWriter } from "../storage/segment.js";

const NO_OCCURRENCES: number[] = [];
const [NEXT, ROW, TEXT, LABEL, START, END, WIDTH] = [0, 1, 2, 3, 4, 5, 6];

/** Turns rows of keys into keys of rows. Each key's postings are a linked list inside one flat array. */
export class Inverter {
  private readonly lists = new Map<string, { first: number; last: number }>();
  private postings = new Int32Array(1024 * WIDTH);
  private used = 0;
  private readonly occurrencesOfRow: (readonly number[])[] = [];

  /** Starts the next row. Its postings may name ranges of these occurrences. */
  startRow(occurrences: readonly number[] = NO_OCCURRENCES): void {
    this.occurrencesOfRow.push(occurrences);
  }

  /** A key that is added twice to one row gets the sum of the weights. */
  add(key: string, text: number, label: number, start = 0, end = 0): void {
    const row = this.occurrencesOfRow.length - 1;
    const list = this.lists.get(key);
    if (list && this.postings[list.last + ROW] === row) {
      this.postings[list.last + TEXT] += text;
      this.postings[list.last + LABEL] += label;
      return;
    }
    const at = this.used;
    this.used += WIDTH;
    if (this.used > this.postings.length) this.postings = withRoom(this.postings, 2 * this.used);
    const { postings } = this;
    postings[at + ROW] = row;
    postings[at + TEXT] = text;
    postings[at + LABEL] = label;
    postings[at + START] = start;
    postings[at + END] = end;
    if (list) {
      postings[list.last + NEXT] = at;
      list.last = at;
    } else this.lists.set(key, { first: at, last: at });
  }

  writeTo(segment: SegmentWriter): void {
    const { postings } = this;
    for (const key of [...this.lists.keys()].sort()) {
      let at = this.lists.get(key)?.first ?? 0;
      do {
        const row = postings[at + ROW];
        segment.postings.addOccurrences(this.occurrencesOfRow[row], postings[at + START], postings[at + END]);
        segment.postings.add(row, postings[at + TEXT], postings[at + LABEL]);
        at = postings[at + NEXT];
      } while (at !== 0);
      segment.endKey(key);
    }
  }
}
