import { withRoom } from "./storage/bytes.js";

// A page's cell is half a line of the processor's cache, and holds all that scoring it needs. On a large index each
// further array by slot would cost every page of a list one more wait for memory.

/** Its doubles: the sum of its words' scores in the search in hand, its standing with boost and speed, and its length. */
export const [SUM, FACTOR, LENGTH, DOUBLES] = [0, 1, 2, 4];
/** Its integers, also for that search: a bit for each of its words, and the weight in its text of the last of them. */
export const [MASK, TEXT, INTEGERS] = [6, 7, 8];

export class Cells {
  doubles = new Float64Array(0);
  integers = new Int32Array(0);
  /** Kept only so that the compiler leaves `prefetch` in. */
  prefetched = 0;

  /** Lets the processor wait for some slots' cells all at once, which it cannot in a loop that does much with each. */
  prefetch(slots: Int32Array, from: number, to: number): void {
    const { integers } = this;
    let seen = 0;
    for (let at = from; at < to; at++) seen |= integers[Math.imul(INTEGERS, slots[at]) + MASK];
    this.prefetched = seen & 1;
  }

  grow(slots: number): void {
    this.doubles = withRoom(this.doubles, DOUBLES * slots);
    this.integers = new Int32Array(this.doubles.buffer);
  }
}
