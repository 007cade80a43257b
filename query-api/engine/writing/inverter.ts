import { ByteWriter, withRoom } from "../storage/bytes.js";
import { sharesList } from "../storage/keys.js";
import { Lexicon } from "./lexicon.js";
import type { SegmentWriter } from "./segment-writer.js";
import { sortedKeys } from "./sort-keys.js";

/** A posting's numbers. The first is its key as it is added, and its form once it is sorted. */
const [KEY, FORM, TEXT, LABEL, LENGTH, ROW, WIDTH] = [0, 0, 1, 2, 3, 4, 5];
/**
 * A key's numbers. For a list's first key, the room that the list takes becomes the place of its next posting.
 * Where the key's last posting ends is needed only until the keys are sorted, and its form only then.
 */
const [POSTINGS, POSITIONS, LAST_END, KEY_FORM, FIRST_KEY, KEY_WIDTH] = [0, 1, 2, 2, 3, 4];

/**
 * Turns rows of keys into lists of rows, by a counting sort. Each pass reads memory in order, which is several times as
 * fast as following a chain for each key.
 */
export class Inverter {
  readonly lexicon = new Lexicon();
  /** What is written here belongs to the posting that is added next. */
  readonly positions = new ByteWriter();
  private postings = new Int32Array(0);
  private keys = new Int32Array(0);
  private used = 0;
  private positionsUsed = 0;
  private row = -1;
  private rowStart = 0;
  private sorted = new Int32Array(0);
  private readonly sortedPositions = new ByteWriter();

  startSegment(): void {
    this.keys.fill(0, 0, KEY_WIDTH * this.lexicon.keys.size);
    this.positions.length = this.positionsUsed = this.used = 0;
    this.row = -1;
    this.lexicon.clear();
  }

  startRow(): void {
    this.row++;
    this.rowStart = this.used;
  }

  /** A key that is added twice to one row gets the sum of the weights, and the positions that came first. */
  add(key: number, text: number, label: number): void {
    const own = KEY_WIDTH * key;
    if (this.used + WIDTH > this.postings.length) this.postings = withRoom(this.postings, 2 * this.used + WIDTH);
    if (own + KEY_WIDTH > this.keys.length) this.keys = withRoom(this.keys, 2 * own + KEY_WIDTH);
    const { postings, keys, used } = this;
    if (keys[own + LAST_END] > this.rowStart) {
      postings[keys[own + LAST_END] - WIDTH + TEXT] += text;
      postings[keys[own + LAST_END] - WIDTH + LABEL] += label;
      this.positions.length = this.positionsUsed;
      return;
    }
    const length = this.positions.length - this.positionsUsed;
    postings[used + KEY] = key;
    postings[used + TEXT] = text;
    postings[used + LABEL] = label;
    postings[used + LENGTH] = length;
    postings[used + ROW] = this.row;
    this.positionsUsed += length;
    keys[own + POSTINGS] += WIDTH;
    keys[own + POSITIONS] += length;
    keys[own + LAST_END] = this.used += WIDTH;
  }

  writeTo(segment: SegmentWriter): void {
    const { keys: table, sketches } = this.lexicon;
    const order = sortedKeys(table);
    this.layOut(order);
    this.sort();
    const { keys, sorted } = this;
    for (let next = 0, at = 0, positionsAt = 0; next < order.length; segment.endList()) {
      const first = KEY_WIDTH * order[next];
      do {
        const key = order[next++];
        segment.addForm(table.bytes, table.start(key), table.end(key), sketches[key]);
      } while (next < order.length && keys[KEY_WIDTH * order[next] + FIRST_KEY] === first);
      for (const end = keys[first + POSTINGS]; at < end; at += WIDTH)
        segment.addPosting(
          sorted[at + ROW],
          sorted[at + FORM],
          sorted[at + TEXT],
          sorted[at + LABEL],
          sorted[at + LENGTH],
        );
      segment.positions.bytes(this.sortedPositions.buffer, positionsAt, keys[first + POSITIONS]);
      positionsAt = keys[first + POSITIONS];
    }
  }

  /** Gathers the keys into lists, and finds where each list's postings and positions will start. */
  private layOut(order: Int32Array): void {
    const { keys } = this;
    const table = this.lexicon.keys;
    for (let at = 0, first = 0, postingsAt = 0, positionsAt = 0; at < order.length; at++) {
      if (!sharesList(table.bytes, table.start(order[at]), table.bytes, table.start(order[first]))) first = at;
      const own = KEY_WIDTH * order[at];
      const postings = keys[own + POSTINGS];
      const positions = keys[own + POSITIONS];
      keys[own + POSTINGS] = postingsAt;
      keys[own + POSITIONS] = positionsAt;
      keys[own + KEY_FORM] = at - first;
      keys[own + FIRST_KEY] = KEY_WIDTH * order[first];
      postingsAt += postings;
      positionsAt += positions;
    }
  }

  /** Leaves each list's places at the ends of its postings and its positions. */
  private sort(): void {
    this.sorted = withRoom(this.sorted, this.used);
    this.sortedPositions.reserve(this.positionsUsed);
    const { postings, used, sorted, keys } = this;
    const source = this.positions.buffer;
    const target = this.sortedPositions.buffer;
    for (let at = 0, from = 0; at < used; at += WIDTH) {
      const own = KEY_WIDTH * postings[at + KEY];
      const first = keys[own + FIRST_KEY];
      const to = keys[first + POSTINGS];
      keys[first + POSTINGS] = to + WIDTH;
      sorted[to + FORM] = keys[own + KEY_FORM];
      sorted[to + TEXT] = postings[at + TEXT];
      sorted[to + LABEL] = postings[at + LABEL];
      sorted[to + LENGTH] = postings[at + LENGTH];
      sorted[to + ROW] = postings[at + ROW];
      let next = keys[first + POSITIONS];
      for (const end = from + postings[at + LENGTH]; from < end; ) target[next++] = source[from++];
      keys[first + POSITIONS] = next;
    }
  }
}
