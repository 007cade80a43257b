/** Walks a result in ClickHouse's RowBinary format, one value at a time. */
export class RowReader {
  at = 0;
  private readonly view: DataView;

  constructor(readonly bytes: Buffer) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** The length that comes before a string or an array. */
  length(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.bytes[this.at++];
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
  }

  /** Moves past `count` bytes, and says where they start. */
  skip(count: number): number {
    this.at += count;
    return this.at - count;
  }

  string(): string {
    const start = this.skip(this.length());
    return start === this.at ? "" : this.bytes.toString("utf8", start, this.at);
  }

  boolean(): boolean {
    return this.bytes[this.at++] !== 0;
  }

  int(): number {
    return this.intAt(this.skip(4));
  }

  intAt(at: number): number {
    return this.view.getInt32(at, true);
  }

  double(): number {
    return this.view.getFloat64(this.skip(8), true);
  }

  array<T>(item: () => T): T[] {
    const items: T[] = [];
    for (let left = this.length(); left > 0; left--) items.push(item());
    return items;
  }
}
