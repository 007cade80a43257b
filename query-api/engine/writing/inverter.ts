import { ByteWriter, withRoom } from "../storage/bytes.js";
import type { SegmentWriter } from "../storage/segment.js";
import { Lexicon } from "./lexicon.js";
import { sortedKeys } from "./sort-keys.js";

/** A posting's numbers. The first is its key as it is added, and its row once it is sorted. */
const [KEY, ROW, TEXT, LABEL, LENGTH, WIDTH] = [0, 0, 1, 2, 3, 4];

/**
 * Turns rows of keys into keys of rows, by a counting sort. Each pass reads memory in order, which is several times as
 * fast as following a list for each key.
 */
export class Inverter {
  readonly lexicon = new Lexicon();
  /** What is written here belongs to the posting that is added next. */
  readonly positions = new ByteWriter();
  private postings = new Int32Array(0);
  private used = 0;
  private positionsUsed = 0;
  private readonly rowStarts: number[] = [];
  private sorted = new Int32Array(0);
  private sortedPositions = Buffer.alloc(0);

  startSegment(): void {
    this.rowStarts.length = this.positions.length = this.positionsUsed = this.used = 0;
    this.lexicon.clear();
  }

  startRow(): void {
    this.rowStarts.push(this.used);
  }

  /** A key that is added twice to one row gets the sum of the weights, and the positions that came first. */
  add(key: number, text: number, label: number): void {
    if (this.used + WIDTH > this.postings.length) this.postings = withRoom(this.postings, 2 * this.used + WIDTH);
    const { postings, used } = this;
    postings[used + KEY] = key;
    postings[used + TEXT] = text;
    postings[used + LABEL] = label;
    postings[used + LENGTH] = this.positions.length - this.positionsUsed;
    this.positionsUsed = this.positions.length;
    this.used += WIDTH;
  }

  writeTo(segment: SegmentWriter): void {
    const { keys, sketches } = this.lexicon;
    const order = sortedKeys(keys);
    const places = this.placesFor(order);
    this.moveTo(places);
    for (let at = 0, start = 0, positionsStart = 0; at < order.length; at++) {
      const key = order[at];
      this.writePostings(segment, start, places[2 * key], positionsStart);
      segment.endKey(keys.bytes, keys.start(key), keys.end(key), sketches[key]);
      start = places[2 * key];
      positionsStart = places[2 * key + 1];
    }
  }

  /** For each key, where its postings and its positions will start. */
  private placesFor(order: Int32Array): Int32Array {
    const { postings, used } = this;
    const places = new Int32Array(2 * order.length);
    for (let at = 0; at < used; at += WIDTH) {
      places[2 * postings[at + KEY]] += WIDTH;
      places[2 * postings[at + KEY] + 1] += postings[at + LENGTH];
    }
    for (let column = 0; column < 2; column++) {
      for (let at = 0, start = 0; at < order.length; at++) {
        const size = places[2 * order[at] + column];
        places[2 * order[at] + column] = start;
        start += size;
      }
    }
    return places;
  }

  /** Leaves each key's places at the ends of its postings and its positions. */
  private moveTo(places: Int32Array): void {
    this.sorted = withRoom(this.sorted, this.used);
    if (this.sortedPositions.length < this.positionsUsed) this.sortedPositions = Buffer.alloc(2 * this.positionsUsed);
    const { postings, used, sorted, sortedPositions, rowStarts } = this;
    const { buffer } = this.positions;
    for (let at = 0, row = -1, nextRowAt = 0, from = 0; at < used; at += WIDTH) {
      while (at === nextRowAt) nextRowAt = ++row + 1 < rowStarts.length ? rowStarts[row + 1] : used;
      const place = 2 * postings[at + KEY];
      const to = places[place];
      places[place] = to + WIDTH;
      sorted[to + ROW] = row;
      sorted[to + TEXT] = postings[at + TEXT];
      sorted[to + LABEL] = postings[at + LABEL];
      sorted[to + LENGTH] = postings[at + LENGTH];
      let next = places[place + 1];
      for (const end = from + postings[at + LENGTH]; from < end; ) sortedPositions[next++] = buffer[from++];
      places[place + 1] = next;
    }
  }

  private writePostings({ postings }: SegmentWriter, start: number, end: number, positionsStart: number): void {
    const { sorted, sortedPositions } = this;
    let copied = positionsStart;
    let reached = positionsStart;
    for (let at = start; at < end; ) {
      const row = sorted[at + ROW];
      const length = sorted[at + LENGTH];
      let text = sorted[at + TEXT];
      let label = sorted[at + LABEL];
      reached += length;
      for (at += WIDTH; at < end && sorted[at + ROW] === row; at += WIDTH) {
        text += sorted[at + TEXT];
        label += sorted[at + LABEL];
        postings.positions.bytes(sortedPositions, copied, reached);
        copied = reached += sorted[at + LENGTH];
      }
      postings.add(row, text, label, length);
    }
    postings.positions.bytes(sortedPositions, copied, reached);
  }
}
