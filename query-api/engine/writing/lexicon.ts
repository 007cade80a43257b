import { fold } from "../../../text/analysis/fold.js";
import { STEMMERS } from "../../../text/analysis/stem.js";
import { TermTable } from "../../../text/analysis/term-table.js";
import { ByteWriter, withRoom } from "../storage/bytes.js";
import { termKey } from "../storage/keys.js";
import { sketchOf } from "../storage/sketch.js";
import { Fingerprints } from "./fingerprints.js";

/**
 * A remembered term takes half a line of the processor's cache: its fingerprint, its sketch, the serial number that its
 * key last had, and the key's length and bytes, where they fit. A term may lie in either half of one line.
 */
const [LOW, HIGH, SKETCH, SERIAL, SLOT_NUMBERS] = [0, 1, 2, 3, 8];
const [LENGTH_AT, KEY_AT, SLOT_BYTES] = [16, 17, 32];
const SLOTS = 2 ** 19;
const LINE_MASK = (SLOTS - 2) * SLOT_NUMBERS;
const NEWLINE = 10;
const LAST_SERIAL = 2 ** 30;

const prints = new Fingerprints();

/** Numbers the keys of the segment that is being written. It remembers terms for longer, so few are stemmed twice. */
export class Lexicon {
  readonly keys = new TermTable();
  sketches = new Int32Array(0);
  private readonly scratch = new ByteWriter();
  private readonly remembered = Buffer.alloc(SLOTS * SLOT_BYTES);
  private readonly numbers = new Int32Array(this.remembered.buffer);
  /** Of this segment's first key. */
  private firstSerial = 1;

  clear(): void {
    this.firstSerial += this.keys.size;
    this.keys.clear();
    if (this.firstSerial < LAST_SERIAL) return;
    this.numbers.fill(0);
    this.firstSerial = 1;
  }

  numberOfKey(key: string, sketch = 0): number {
    this.scratch.length = 0;
    this.scratch.binary(key);
    return this.add(this.scratch.buffer, 0, key.length, sketch);
  }

  /** Takes terms, one a line, for `numberOfTerm`. `stemmer` is the one for Latin words, as its place in `STEMMERS`. */
  load({ buffer, length }: ByteWriter, stemmer: number): Fingerprints {
    prints.reset(buffer, stemmer);
    for (let start = 0, end = 0; start < length; start = ++end) {
      while (end < length && buffer[end] !== NEWLINE) end++;
      prints.add(start, end);
    }
    prints.prefetch(this.numbers, LINE_MASK);
    return prints;
  }

  numberOfTerm(line: number): number {
    const { numbers, remembered, firstSerial } = this;
    const low = prints.low(line);
    const high = prints.high(line);
    let slot = low & LINE_MASK;
    if (numbers[slot + LOW] !== low || numbers[slot + HIGH] !== high) {
      const other = slot + SLOT_NUMBERS;
      const isOther = numbers[other + LOW] === low && numbers[other + HIGH] === high;
      if (isOther || numbers[other + SERIAL] < numbers[slot + SERIAL]) slot = other;
      if (!isOther) {
        numbers[slot + LOW] = low;
        numbers[slot + HIGH] = high;
        return this.learn(slot, line);
      }
    }
    if (numbers[slot + SERIAL] >= firstSerial) return numbers[slot + SERIAL] - firstSerial;
    const keyAt = 4 * slot + KEY_AT;
    const length = remembered[4 * slot + LENGTH_AT];
    if (length === 0) return this.learn(slot, line);
    const number = this.add(remembered, keyAt, keyAt + length, numbers[slot + SKETCH]);
    numbers[slot + SERIAL] = firstSerial + number;
    return number;
  }

  private add(bytes: Buffer, start: number, end: number, sketch: number): number {
    const number = this.keys.add(bytes, start, end);
    if (number >= this.sketches.length) this.sketches = withRoom(this.sketches, 2 * number + 1);
    this.sketches[number] = sketch;
    return number;
  }

  private learn(slot: number, line: number): number {
    const { numbers, remembered, scratch } = this;
    const term = prints.bytes.toString("utf8", prints.start(line), prints.end(line));
    const folded = fold(term);
    const sketch = sketchOf(folded);
    const number = this.numberOfKey(termKey(term, folded, STEMMERS[prints.salt]), sketch);
    const length = KEY_AT + scratch.length <= SLOT_BYTES ? scratch.length : 0;
    numbers[slot + SKETCH] = sketch;
    numbers[slot + SERIAL] = this.firstSerial + number;
    remembered[4 * slot + LENGTH_AT] = length;
    for (let byte = 0; byte < length; byte++) remembered[4 * slot + KEY_AT + byte] = scratch.buffer[byte];
    return number;
  }
}
