import { escapeUTF8 } from "entities";
import { hashOfSpan } from "../../../text/analysis/terms.js";
import { SPAN, SPAN_KIND, spans } from "../../../text/analysis/tokens.js";
import { ByteReader, ByteWriter, runOf, SLACK, withRoom } from "../storage/bytes.js";
import { BYTE_KINDS, type Codebook, FIRST_CODE, WORD } from "../storage/codebook.js";
import type { StoredPage } from "../storage/stored-page.js";

/**
 * A symbol as it is shown starts with its length and its number of terms, which has `IS_WORD` added. Each term is its hash
 * and the bytes that a mark would cover. The symbol's bytes follow, escaped for HTML and then for JSON.
 */
const [LENGTH, TERMS, SHOWN_HEAD] = [0, 4, 8];
const [HASH, FROM, TO, TERM_BYTES] = [0, 4, 8, 12];
const IS_WORD = 1 << 30;
const FILTER_SIZE = 4096;
const SPACE = 32;

/** For each byte, "" where it stands for itself. */
const ESCAPES = Array.from({ length: 256 }, (_, byte) => {
  const escaped = JSON.stringify(escapeUTF8(String.fromCharCode(byte))).slice(1, -1);
  return escaped.length > 1 ? escaped : "";
});

const passage = new ByteReader();
const [MARK, END_MARK] = ["<mark>", "</mark>"].map(runOf);

/** Makes passages into HTML for a JSON string, with `<mark>` around the terms that are wanted. */
export class Snippets {
  private readonly shown = new ByteWriter();
  /** By code: where the symbol lies in `shown`, once it has been needed. */
  private places = new Int32Array(0);
  /** For each character of the symbol in hand, where it starts once it is escaped. */
  private offsets = new Int32Array(0);
  private wanted: number[] = [];
  private readonly mayBeWanted = new Uint8Array(FILTER_SIZE);

  constructor(private readonly codebook: Codebook) {
    // No symbol's place is 0.
    this.shown.uint32(0);
  }

  /** Terms are told apart by their hashes alone, since a stray mark in a billion does no harm. */
  want(hashes: number[]): void {
    for (const hash of this.wanted) this.mayBeWanted[hash & (FILTER_SIZE - 1)] = 0;
    for (const hash of hashes) this.mayBeWanted[hash & (FILTER_SIZE - 1)] = 1;
    this.wanted = hashes;
    this.places = withRoom(this.places, this.codebook.starts.length);
  }

  write(page: StoredPage, position: number, html: ByteWriter): void {
    const { shown, places } = this;
    const length = page.openPassage(position, passage);
    for (let end = passage.at + length, afterWord = 0; passage.at < end; ) {
      const code = passage.number();
      if (code >= FIRST_CODE) afterWord = this.append(places[code] || this.prepareCode(code), afterWord, html);
      else {
        const bytes = code || passage.number();
        const place = this.prepare(passage.buffer, passage.at, passage.at + bytes);
        afterWord = this.append(place, afterWord, html);
        shown.length = place;
        passage.at += bytes;
      }
    }
  }

  private prepareCode(code: number): number {
    const { buffer } = this.codebook.spellings;
    const start = this.codebook.starts[code];
    this.places[code] = this.prepare(buffer, start, start + buffer[start - 1]);
    return this.places[code];
  }

  /** Adds a symbol to `shown`, and returns its place. */
  private prepare(utf8: Buffer, start: number, end: number): number {
    const { shown } = this;
    const place = shown.length;
    const text = utf8.toString("utf8", start, end);
    const { count } = spans.read(text);
    const bytesAt = place + SHOWN_HEAD + TERM_BYTES * count;
    shown.reserve(bytesAt - place);
    shown.length = bytesAt;
    this.escape(utf8, start, end);
    shown.reserve(SLACK);
    const { words } = shown;
    words.setInt32(place + LENGTH, shown.length - bytesAt, true);
    words.setInt32(place + TERMS, count | (BYTE_KINDS[utf8[start]] === WORD ? IS_WORD : 0), true);
    for (let span = 0, at = place + SHOWN_HEAD; span < count; span++, at += TERM_BYTES) {
      // A piece marks the whole word that it is in.
      let whole = span;
      while ((spans.flags(whole) & SPAN_KIND) === SPAN.piece && whole + 1 < count) whole++;
      words.setInt32(at + HASH, hashOfSpan(spans.start(span), spans.end(span)), true);
      words.setInt32(at + FROM, this.offsets[spans.start(whole)], true);
      words.setInt32(at + TO, this.offsets[spans.end(whole)], true);
    }
    return place;
  }

  private escape(utf8: Buffer, start: number, end: number): void {
    this.offsets = withRoom(this.offsets, end - start + 1);
    const { shown, offsets } = this;
    const first = shown.length;
    let characters = 0;
    for (let at = start; at < end; at++) {
      const byte = utf8[at];
      if ((byte & 0xc0) !== 0x80) offsets[characters++] = shown.length - first;
      // Four bytes are two characters of a string.
      if (byte >= 0xf0) offsets[characters++] = shown.length - first;
      if (ESCAPES[byte] === "") shown.byte(byte);
      else shown.binary(ESCAPES[byte]);
    }
    offsets[characters] = shown.length - first;
  }

  /** Returns 1 for a word and 0 for signs, which is what the next symbol needs as `afterWord`. */
  private append(place: number, afterWord: number, html: ByteWriter): number {
    const { words } = this.shown;
    const length = words.getInt32(place + LENGTH, true);
    const terms = words.getInt32(place + TERMS, true);
    const isWord = terms >> 30;
    const bytesAt = place + SHOWN_HEAD + TERM_BYTES * (terms & ~IS_WORD);
    let mayMark = 0;
    for (let at = place + SHOWN_HEAD; at < bytesAt; at += TERM_BYTES)
      mayMark |= this.mayBeWanted[words.getInt32(at + HASH, true) & (FILTER_SIZE - 1)];
    html.reserve(1);
    html.buffer[html.length] = SPACE;
    html.length += afterWord & isWord;
    if (mayMark) this.appendMarked(place, bytesAt, length, html);
    else html.run({ words, at: bytesAt, length });
    return isWord;
  }

  /** Marks that touch become one. */
  private appendMarked(place: number, bytesAt: number, length: number, html: ByteWriter): void {
    const { buffer, words } = this.shown;
    let done = 0;
    for (let at = place + SHOWN_HEAD; at < bytesAt; at += TERM_BYTES) {
      const hash = words.getInt32(at + HASH, true);
      if (!this.mayBeWanted[hash & (FILTER_SIZE - 1)] || !this.wanted.includes(hash)) continue;
      const from = words.getInt32(at + FROM, true);
      if (done === 0 || from > done) {
        if (done > 0) html.run(END_MARK);
        html.bytes(buffer, bytesAt + done, bytesAt + from);
        html.run(MARK);
        done = from;
      }
      const to = Math.max(done, words.getInt32(at + TO, true));
      html.bytes(buffer, bytesAt + done, bytesAt + to);
      done = to;
    }
    if (done > 0) html.run(END_MARK);
    html.bytes(buffer, bytesAt + done, bytesAt + length);
  }
}
