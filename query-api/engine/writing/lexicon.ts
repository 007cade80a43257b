import { fold } from "../../../text/analysis/fold.js";
import { hashOf, TermTable } from "../../../text/analysis/term-table.js";
import { ByteWriter, withRoom } from "../storage/bytes.js";
import { termKey } from "../storage/keys.js";
import { sketchOf } from "../storage/sketch.js";

/** A remembered key takes half a line of the processor's cache: a second hash, its sketch, its length, its bytes. */
const [CHECK, SKETCH, LENGTH_AT, KEY_AT, SLOT_BYTES] = [0, 1, 8, 9, 32];
const SLOT_BITS = 19;

/** The terms met in one segment on pages that share a stemmer, and the number of each one's key. */
export interface Language {
  stemmer: string;
  terms: TermTable;
  keys: Int32Array;
}

/**
 * Numbers the keys of the segment that is being written. Its tables are small, since they are used for every posting.
 * A larger one, of a fixed size, outlasts the segment so that a word is seldom stemmed twice.
 */
export class Lexicon {
  readonly keys = new TermTable();
  sketches = new Int32Array(0);
  private readonly languages = new Map<string, Language>();
  private readonly scratch = new ByteWriter();
  private readonly remembered = Buffer.alloc(SLOT_BYTES << SLOT_BITS);
  private readonly numbers = new Int32Array(this.remembered.buffer);

  clear(): void {
    this.keys.clear();
    for (const { terms } of this.languages.values()) terms.clear();
  }

  language(stemmer: string): Language {
    const language = this.languages.get(stemmer) ?? { stemmer, terms: new TermTable(), keys: new Int32Array(0) };
    this.languages.set(stemmer, language);
    return language;
  }

  numberOfKey(key: string, sketch = 0): number {
    this.scratch.length = 0;
    this.scratch.binary(key);
    return this.add(this.scratch.buffer, 0, key.length, sketch);
  }

  numberOfTerm(language: Language, utf8: Buffer, start: number, end: number): number {
    const known = language.terms.size;
    const number = language.terms.add(utf8, start, end);
    if (number === known) {
      if (number >= language.keys.length) language.keys = withRoom(language.keys, 2 * number + 1);
      language.keys[number] = this.recall(language.stemmer, utf8, start, end);
    }
    return language.keys[number];
  }

  private add(bytes: Buffer, start: number, end: number, sketch: number): number {
    const number = this.keys.add(bytes, start, end);
    if (number >= this.sketches.length) this.sketches = withRoom(this.sketches, 2 * number + 1);
    this.sketches[number] = sketch;
    return number;
  }

  private recall(stemmer: string, utf8: Buffer, start: number, end: number): number {
    const { remembered, numbers } = this;
    const seed = (stemmer.charCodeAt(0) << 16) | (stemmer.charCodeAt(1) << 8);
    const at = (hashOf(utf8, start, end, seed) >>> (32 - SLOT_BITS)) * SLOT_BYTES;
    const check = hashOf(utf8, start, end, ~seed);
    const length = remembered[at + LENGTH_AT];
    if (length > 0 && numbers[at / 4 + CHECK] === check)
      return this.add(remembered, at + KEY_AT, at + KEY_AT + length, numbers[at / 4 + SKETCH]);

    const term = utf8.toString("utf8", start, end);
    const folded = fold(term);
    const key = termKey(term, folded, stemmer);
    const sketch = sketchOf(folded);
    if (KEY_AT + key.length <= SLOT_BYTES) {
      numbers[at / 4 + CHECK] = check;
      numbers[at / 4 + SKETCH] = sketch;
      remembered[at + LENGTH_AT] = key.length;
      for (let byte = 0; byte < key.length; byte++) remembered[at + KEY_AT + byte] = key.charCodeAt(byte);
    }
    return this.numberOfKey(key, sketch);
  }
}
