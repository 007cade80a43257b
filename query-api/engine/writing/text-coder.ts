import { ByteWriter } from "../storage/bytes.js";
import { BYTE_KINDS, FIRST_CODE, forEachSymbol, JOINER, WORD } from "../storage/codebook.js";
import { Fingerprints } from "./fingerprints.js";

/** Codes of three bytes, two and one. A symbol gets a shorter one, while any is left, once it has been met so often. */
const TIERS = [
  { first: 2 ** 14, end: 2 ** 19, sightings: 4 },
  { first: 2 ** 7, end: 2 ** 14, sightings: 96 },
  { first: FIRST_CODE, end: 2 ** 7, sightings: 12_288 },
];
const LONGEST_SYMBOL = 64;
const SIGHTING_BITS = 22;
const SPACE = 32;
const [LOW, HIGH, CODE, SIGHTINGS, WIDTH] = [0, 1, 2, 3, 4];

const prints = new Fingerprints();

/** Writes text as symbols, and adds those that keep coming to the codebook. */
export class TextCoder {
  /** Additions to the codebook that no committed segment holds yet. */
  readonly unsaved = new ByteWriter();
  /** The symbols that have a code, by their fingerprints. At most half of it is in use. */
  private table = new Int32Array(WIDTH << 12);
  private symbols = 0;
  private readonly nextCodes = TIERS.map(({ first }) => first);
  /** How often the symbols with no code were met, by their hashes. */
  private readonly sightings = new Uint8Array(1 << SIGHTING_BITS);

  learn(symbols: Buffer): void {
    forEachSymbol(symbols, (code, start, end) => {
      const tier = TIERS.findIndex(({ first }) => code >= first);
      this.nextCodes[tier] = Math.max(this.nextCodes[tier], code + 1);
      prints.reset(symbols).add(start, end);
      this.note(0, tier, code);
    });
  }

  write(text: Buffer, start: number, end: number, into: ByteWriter): void {
    prints.reset(text);
    for (let at = start; at < end; ) {
      const from = at;
      const isWord = BYTE_KINDS[text[at++]] === WORD;
      if (!isWord) while (at < end && BYTE_KINDS[text[at]] !== WORD) at++;
      else
        for (; at < end; at++) {
          const kind = BYTE_KINDS[text[at]];
          if (kind !== WORD && !(kind === JOINER && at + 1 < end && BYTE_KINDS[text[at + 1]] === WORD)) break;
        }
      prints.add(from, at);
      if (isWord && at + 1 < end && text[at] === SPACE && BYTE_KINDS[text[at + 1]] === WORD) at++;
    }
    prints.prefetch(this.table, this.table.length - WIDTH);
    for (let run = 0; run < prints.count; run++) this.writeSymbol(run, into);
  }

  private writeSymbol(run: number, into: ByteWriter): void {
    const { table } = this;
    const at = this.placeOf(prints.low(run), prints.high(run));
    if (table[at + CODE] === 0) {
      this.spellOut(run, into);
      return;
    }
    into.number(table[at + CODE]);
    if (table[at + SIGHTINGS] >= TIERS[2].sightings) return;
    const sightings = ++table[at + SIGHTINGS];
    if (sightings === TIERS[1].sightings) this.promote(run, 1);
    else if (sightings === TIERS[2].sightings) this.promote(run, 2);
  }

  private placeOf(low: number, high: number): number {
    const { table } = this;
    const mask = table.length - WIDTH;
    let at = low & mask;
    while (table[at + CODE] !== 0 && (table[at + LOW] !== low || table[at + HIGH] !== high)) at = (at + WIDTH) & mask;
    return at;
  }

  private spellOut(run: number, into: ByteWriter): void {
    const start = prints.start(run);
    const end = prints.end(run);
    if (end - start >= FIRST_CODE) into.number(0);
    into.number(end - start);
    into.bytes(prints.bytes, start, end);
    if (end - start > LONGEST_SYMBOL || this.nextCodes[0] === TIERS[0].end) return;
    const place = prints.high(run) >>> (32 - SIGHTING_BITS);
    if (++this.sightings[place] < TIERS[0].sightings) return;
    this.sightings[place] = 0;
    this.promote(run, 0);
  }

  private promote(run: number, tier: number): void {
    if (this.nextCodes[tier] === TIERS[tier].end) return;
    const code = this.nextCodes[tier]++;
    this.unsaved.number(code);
    this.unsaved.number(prints.end(run) - prints.start(run));
    this.unsaved.bytes(prints.bytes, prints.start(run), prints.end(run));
    this.note(run, tier, code);
  }

  /** Gives a symbol a code, unless it has a shorter one. */
  private note(run: number, tier: number, code: number): void {
    if (2 * WIDTH * this.symbols >= this.table.length) this.grow();
    const at = this.placeOf(prints.low(run), prints.high(run));
    if (this.table[at + CODE] === 0) this.symbols++;
    if (this.table[at + SIGHTINGS] <= TIERS[tier].sightings)
      this.table.set([prints.low(run), prints.high(run), code, TIERS[tier].sightings], at);
  }

  private grow(): void {
    const old = this.table;
    this.table = new Int32Array(2 * old.length);
    for (let from = 0; from < old.length; from += WIDTH) {
      if (old[from + CODE] === 0) continue;
      const to = this.placeOf(old[from + LOW], old[from + HIGH]);
      for (let field = 0; field < WIDTH; field++) this.table[to + field] = old[from + field];
    }
  }
}
