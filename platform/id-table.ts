import { randomInt } from "node:crypto";

const [LOW, HIGH, NEXT, WIDTH] = [0, 1, 2, 3];
const FIRST_BITS = 8;
const MOST_LOAD = 0.7;
/** Unknown to those who choose what is hashed into ids. */
const SEEDS = Int32Array.from({ length: 2 }, () => randomInt(2 ** 32) | 1);

/** Numbers 64-bit ids 0, 1, 2… in the order that they first come. Each is given as two signed halves. */
export class IdTable {
  size = 0;
  /** Kept only so that the compiler leaves `prefetch` in. */
  prefetched = 0;
  /** Each place has an id and its number plus one. */
  private places = new Int32Array(WIDTH << FIRST_BITS);
  private shift = 32 - FIRST_BITS;

  /** The id's number, which is `size - 1` for a new one. */
  add(low: number, high: number): number {
    const { places } = this;
    const at = this.placeOf(low, high);
    if (places[at + NEXT] !== 0) return places[at + NEXT] - 1;
    places[at + LOW] = low;
    places[at + HIGH] = high;
    places[at + NEXT] = ++this.size;
    if (WIDTH * this.size > MOST_LOAD * places.length) this.grow();
    return this.size - 1;
  }

  /** The id's number, or -1. */
  find(low: number, high: number): number {
    return this.places[this.placeOf(low, high) + NEXT] - 1;
  }

  /** Called for many ids in a row, it lets the processor wait for all of their places at once. */
  prefetch(low: number, high: number): void {
    this.prefetched = this.places[this.homeOf(low, high) + NEXT] & 1;
  }

  /** By the highest bits, so that growing reads and writes in order. */
  private homeOf(low: number, high: number): number {
    return WIDTH * ((Math.imul(low, SEEDS[0]) + Math.imul(high, SEEDS[1])) >>> this.shift);
  }

  private placeOf(low: number, high: number): number {
    const { places } = this;
    let at = this.homeOf(low, high);
    while (places[at + NEXT] !== 0 && (places[at + LOW] !== low || places[at + HIGH] !== high))
      at = at + WIDTH < places.length ? at + WIDTH : 0;
    return at;
  }

  private grow(): void {
    const old = this.places;
    this.places = new Int32Array(2 * old.length);
    this.shift--;
    for (let from = 0; from < old.length; from += WIDTH) {
      if (old[from + NEXT] === 0) continue;
      const to = this.placeOf(old[from + LOW], old[from + HIGH]);
      for (let field = 0; field < WIDTH; field++) this.places[to + field] = old[from + field];
    }
  }
}
