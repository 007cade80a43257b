export const viewOf = ({ buffer, byteOffset, length }: Uint8Array): DataView =>
  new DataView(buffer, byteOffset, length);

/** A reader that takes four bytes at a time may look this far past its range. */
export const SLACK = 4;

/** Some bytes that are followed by `SLACK` more. */
export interface Run {
  words: DataView;
  at: number;
  length: number;
}

/** Of a string that holds one byte in each character. */
export const runOf = (binary: string): Run => ({
  words: viewOf(Buffer.from(binary + " ".repeat(SLACK), "latin1")),
  at: 0,
  length: binary.length,
});

/** A buffer that grows. Whole numbers below 2^31 take seven bits a byte. */
export class ByteWriter {
  buffer = Buffer.allocUnsafeSlow(1024);
  words = viewOf(this.buffer);
  length = 0;

  reserve(bytes: number): void {
    if (this.length + bytes > this.buffer.length) this.grow(bytes);
  }

  private grow(bytes: number): void {
    const larger = Buffer.allocUnsafeSlow(2 * (this.length + bytes));
    this.buffer.copy(larger, 0, 0, this.length);
    this.buffer = larger;
    this.words = viewOf(larger);
  }

  number(value: number): void {
    this.reserve(5);
    const { buffer } = this;
    let at = this.length;
    let rest = value;
    for (; rest > 127; rest >>>= 7) buffer[at++] = rest | 128;
    buffer[at] = rest;
    this.length = at + 1;
  }

  byte(value: number): void {
    this.reserve(1);
    this.buffer[this.length++] = value;
  }

  uint32(value: number): void {
    this.reserve(4);
    this.words.setUint32(this.length, value, true);
    this.length += 4;
  }

  bytes(source: Uint8Array, start = 0, end = source.length): void {
    this.reserve(end - start);
    const { buffer, length } = this;
    if (end - start > 96) buffer.set(new Uint8Array(source.buffer, source.byteOffset + start, end - start), length);
    else for (let from = start, to = length; from < end; ) buffer[to++] = source[from++];
    this.length += end - start;
  }

  run({ words: source, at, length }: Run): this {
    this.reserve(length + SLACK);
    const { words, length: to } = this;
    for (let done = 0; done < length; done += 4) words.setInt32(to + done, source.getInt32(at + done, true), true);
    this.length = to + length;
    return this;
  }

  /** A string that holds one byte in each character. */
  binary(source: string): void {
    this.reserve(source.length);
    for (let at = 0; at < source.length; at++) this.buffer[this.length++] = source.charCodeAt(at);
  }

  utf8(value: string): void {
    this.reserve(3 * value.length);
    this.length += this.buffer.write(value, this.length);
  }

  /** Valid until the next write. */
  view(): Buffer {
    return this.buffer.subarray(0, this.length);
  }
}

const NOTHING = Buffer.alloc(0);
const NO_WORDS = viewOf(NOTHING);

export class ByteReader {
  buffer: Buffer = NOTHING;
  /** The same bytes, to be read four at a time. */
  words = NO_WORDS;
  at = 0;

  point(buffer: Buffer, at = 0, words = viewOf(buffer)): this {
    this.buffer = buffer;
    this.words = words;
    this.at = at;
    return this;
  }

  int32(): number {
    this.at += 4;
    return this.words.getInt32(this.at - 4, true);
  }

  number(): number {
    const byte = this.buffer[this.at++];
    return byte < 128 ? byte : this.longNumber(byte);
  }

  private longNumber(first: number): number {
    let byte = first;
    let value = byte & 127;
    for (let shift = 7; byte > 127; shift += 7) {
      byte = this.buffer[this.at++];
      value |= (byte & 127) << shift;
    }
    return value;
  }

  run(length: number): Run {
    this.at += length;
    return { words: this.words, at: this.at - length, length };
  }

  skipText(): void {
    const bytes = this.number();
    this.at += bytes;
  }
}

type Numbers = Uint8Array | Int32Array | Uint32Array | Float32Array | Float64Array;

/** The same array if it is long enough, or else a longer copy. */
export function withRoom<Array extends Numbers>(array: Array, length: number): Array {
  if (length <= array.length) return array;
  const larger = new (array.constructor as new (length: number) => Array)(Math.ceil(length * 1.25) + 64);
  larger.set(array);
  return larger;
}
