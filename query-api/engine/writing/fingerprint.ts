import { randomInt } from "node:crypto";

/** Unknown to a page's author, who therefore cannot choose words that collide. */
const SEEDS = Int32Array.from({ length: 2 }, () => randomInt(2 ** 32));

/** 64 bits that stand for some bytes, so that a table can tell them apart without a look at another part of memory. */
export class Fingerprint {
  low = 0;
  high = 0;

  take(bytes: Uint8Array, start: number, end: number, salt = 0): this {
    let low = SEEDS[0] ^ (salt << 8);
    let high = SEEDS[1];
    for (let at = start; at < end; at++) {
      low = Math.imul(low ^ bytes[at], 0x85ebca6b);
      low ^= low >>> 15;
      high = Math.imul((high + low) | 0, 0x9e3779b1);
    }
    this.low = low;
    this.high = high;
    return this;
  }
}
