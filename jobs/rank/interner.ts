/** A list of 32-bit integers that grows. `values` is longer than the list, and is replaced as it grows. */
export class IntList {
  length = 0;
  values: Int32Array;

  constructor(expected = 0) {
    this.values = new Int32Array(expected + 16);
  }

  push(value: number): void {
    if (this.length === this.values.length) {
      const larger = new Int32Array(Math.ceil(this.length * 1.5));
      larger.set(this.values);
      this.values = larger;
    }
    this.values[this.length++] = value;
  }
}

function hashOf(bytes: Buffer, start: number, end: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
  return hash ^ (hash >>> 15);
}

/** Numbers distinct runs of bytes 0, 1, 2… A Map would need a string for each of millions of links. */
export class Interner {
  private arena = Buffer.alloc(1024);
  private readonly starts = new IntList();
  /** Pairs of a hash and one more than a number. */
  private slots = new Int32Array(1024);

  constructor() {
    this.starts.push(0);
  }

  get size(): number {
    return this.starts.length - 1;
  }

  numberOf(bytes: Buffer, start: number, end: number): number {
    const hash = hashOf(bytes, start, end);
    const slot = this.slotFor(hash, bytes, start, end);
    if (this.slots[slot + 1] !== 0) return this.slots[slot + 1] - 1;
    this.append(bytes, start, end);
    this.slots[slot] = hash;
    this.slots[slot + 1] = this.size;
    if (this.size * 3 > this.slots.length) this.spread();
    return this.size - 1;
  }

  /** The number that these bytes were given, or -1. */
  find(bytes: Buffer): number {
    return this.slots[this.slotFor(hashOf(bytes, 0, bytes.length), bytes, 0, bytes.length) + 1] - 1;
  }

  text(number: number): string {
    return this.arena.toString("utf8", this.starts.values[number], this.starts.values[number + 1]);
  }

  private slotFor(hash: number, bytes: Buffer, start: number, end: number): number {
    const { slots } = this;
    const mask = slots.length - 2;
    let slot = hash & mask;
    while (slots[slot + 1] !== 0 && !(slots[slot] === hash && this.holds(slots[slot + 1] - 1, bytes, start, end))) {
      slot = (slot + 2) & mask;
    }
    return slot;
  }

  private holds(number: number, bytes: Buffer, start: number, end: number): boolean {
    const { arena } = this;
    let own = this.starts.values[number];
    if (this.starts.values[number + 1] - own !== end - start) return false;
    for (let at = start; at < end; at++) if (arena[own++] !== bytes[at]) return false;
    return true;
  }

  private append(bytes: Buffer, start: number, end: number): void {
    let used = this.starts.values[this.size];
    if (used + end - start > this.arena.length) this.arena = Buffer.concat([this.arena], 2 * (used + end - start));
    for (let at = start; at < end; at++) this.arena[used++] = bytes[at];
    this.starts.push(used);
  }

  private spread(): void {
    const old = this.slots;
    const slots = new Int32Array(old.length * 2);
    const mask = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = old[from] & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.slots = slots;
  }
}
