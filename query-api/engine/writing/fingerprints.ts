import { randomInt } from "node:crypto";
import { withRoom } from "../storage/bytes.js";

/** Unknown to a page's author, who therefore cannot choose words that collide. */
const SEEDS = Int32Array.from({ length: 2 }, () => randomInt(2 ** 32));
const [START, END, LOW, HIGH, WIDTH] = [0, 1, 2, 3, 4];

/** Some runs of one buffer's bytes, each with 64 bits by which a table can tell it apart without a look at the bytes. */
export class Fingerprints {
  bytes: Buffer = Buffer.alloc(0);
  salt = 0;
  count = 0;
  /** Kept only so that the compiler leaves `prefetch` in. */
  prefetched = 0;
  private values = new Int32Array(0);

  reset(bytes: Buffer, salt = 0): this {
    this.bytes = bytes;
    this.salt = salt;
    this.count = 0;
    return this;
  }

  add(start: number, end: number): void {
    const { bytes } = this;
    let low = SEEDS[0] ^ (this.salt << 8);
    let high = SEEDS[1];
    for (let at = start; at < end; at++) {
      low = Math.imul(low ^ bytes[at], 0x85ebca6b);
      low ^= low >>> 15;
      high = Math.imul((high + low) | 0, 0x9e3779b1);
    }
    const own = WIDTH * this.count++;
    if (own + WIDTH > this.values.length) this.values = withRoom(this.values, 2 * own + WIDTH);
    const { values } = this;
    values[own + START] = start;
    values[own + END] = end;
    values[own + LOW] = low;
    values[own + HIGH] = high;
  }

  start(run: number): number {
    return this.values[WIDTH * run + START];
  }

  end(run: number): number {
    return this.values[WIDTH * run + END];
  }

  low(run: number): number {
    return this.values[WIDTH * run + LOW];
  }

  high(run: number): number {
    return this.values[WIDTH * run + HIGH];
  }

  /** Reads each one's place in a large table. The processor waits for all of these at once, and not for each in turn. */
  prefetch(table: Int32Array, mask: number): void {
    const { values } = this;
    let seen = 0;
    for (let at = LOW, end = WIDTH * this.count; at < end; at += WIDTH) seen |= table[values[at] & mask];
    this.prefetched = seen & 1;
  }
}
