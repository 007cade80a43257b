import { ByteReader, ByteWriter, withRoom } from "./bytes.js";

// Snippet text is stored as numbered symbols, each a word or the signs between two words. A lone space between words is
// left out. Unlike text that is compressed in chunks, one passage can be read alone, and a symbol is tokenised only once.
// All segments of an index share one codebook, which only grows, so a merge copies text as it is.

/** A number below this is no symbol's, but the length of one that follows spelled out. 0 is followed by a longer length. */
export const FIRST_CODE = 24;

/** Bytes that may be part of a token, and those that are so only between two of the others. */
export const [SIGN, WORD, JOINER] = [0, 1, 2];
export const BYTE_KINDS = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  return byte > 127 || /[\w+#]/.test(character) ? WORD : /[-.']/.test(character) ? JOINER : SIGN;
});

/** A segment's additions to the codebook are, for each, its code, its length and its bytes. */
export function forEachSymbol(symbols: Buffer, visit: (code: number, start: number, end: number) => void): void {
  for (const reader = new ByteReader().point(symbols); reader.at < symbols.length; ) {
    const code = reader.number();
    const length = reader.number();
    reader.at += length;
    visit(code, reader.at - length, reader.at);
  }
}

/** The symbols by their codes. */
export class Codebook {
  /** Each symbol's length, in one byte, and then its bytes. */
  readonly spellings = new ByteWriter();
  /** By code: where its bytes start. */
  starts = new Int32Array(0);

  learn(symbols: Buffer): void {
    forEachSymbol(symbols, (code, start, end) => {
      this.starts = withRoom(this.starts, code + 1);
      if (this.starts[code] !== 0) return;
      this.spellings.number(end - start);
      this.starts[code] = this.spellings.length;
      this.spellings.bytes(symbols, start, end);
    });
  }
}
