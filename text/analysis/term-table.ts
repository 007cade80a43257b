const NEWLINE = 10;
/** Unknown to a page's author, who therefore cannot choose words that collide. */
const SEED = (Math.random() * 2 ** 32) | 0;

export function hashOf(source: Uint8Array, start: number, end: number): number {
  let hash = SEED;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ source[at], 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  return hash ^ (hash >>> 13);
}

/** Numbers strings of bytes in the order that they first come. Unlike a Map, it makes no string and no garbage. */
export class TermTable {
  size = 0;
  /** Every entry, each followed by a newline. */
  bytes = Buffer.allocUnsafeSlow(4096);
  private starts = new Int32Array(513);
  /** Pairs of a hash and the entry's number plus one. At most half of them are in use. */
  private places = new Int32Array(2048);

  start(number: number): number {
    return this.starts[number];
  }

  end(number: number): number {
    return this.starts[number + 1] - 1;
  }

  /** The entry's number, which is `size - 1` for a new one. */
  add(source: Uint8Array, start: number, end: number): number {
    const hash = hashOf(source, start, end);
    const place = this.placeOf(hash, source, start, end);
    return this.places[place + 1] === 0 ? this.insert(place, hash, source, start, end) : this.places[place + 1] - 1;
  }

  text(number: number): string {
    return this.bytes.toString("utf8", this.start(number), this.end(number));
  }

  /** Its entries, one a line. */
  lines(): string {
    return this.bytes.toString("utf8", 0, Math.max(0, this.starts[this.size] - 1));
  }

  clear(): void {
    if (this.places.length > 4096 + 32 * this.size) {
      this.places = new Int32Array(2048);
      this.starts = new Int32Array(513);
    } else this.places.fill(0);
    this.size = 0;
  }

  private placeOf(hash: number, source: Uint8Array, start: number, end: number): number {
    const { places, starts, bytes } = this;
    const mask = places.length - 1;
    for (let place = (hash << 1) & mask; ; place = (place + 2) & mask) {
      const next = places[place + 1];
      if (next === 0) return place;
      if (places[place] !== hash || starts[next] - starts[next - 1] - 1 !== end - start) continue;
      let at = start;
      for (let own = starts[next - 1]; at < end && bytes[own] === source[at]; own++) at++;
      if (at === end) return place;
    }
  }

  private insert(place: number, hash: number, source: Uint8Array, start: number, end: number): number {
    let used = this.starts[this.size];
    if (used + end - start >= this.bytes.length) this.bytes = Buffer.concat([this.bytes], 2 * (used + end - start));
    const { bytes } = this;
    for (let at = start; at < end; at++) bytes[used++] = source[at];
    bytes[used] = NEWLINE;
    this.starts[++this.size] = used + 1;
    this.places[place] = hash;
    this.places[place + 1] = this.size;
    if (this.size === this.starts.length - 1) this.grow();
    return this.size - 1;
  }

  private grow(): void {
    const { places: old, starts } = this;
    this.starts = new Int32Array(2 * this.size + 1);
    this.starts.set(starts);
    const places = new Int32Array(2 * old.length);
    const mask = places.length - 1;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let place = (old[from] << 1) & mask;
      while (places[place + 1] !== 0) place = (place + 2) & mask;
      places[place] = old[from];
      places[place + 1] = old[from + 1];
    }
    this.places = places;
  }
}
