import { hashOf, TermTable } from "../../../text/analysis/term-table.js";
import { ByteWriter, withRoom } from "../storage/bytes.js";
import { BYTE_KINDS, FIRST_CODE, forEachSymbol, JOINER, WORD } from "../storage/codebook.js";

/** Codes of three bytes, two and one. A symbol gets a shorter one, while any is left, once it has been met so often. */
const TIERS = [
  { first: 2 ** 14, end: 2 ** 19, sightings: 4 },
  { first: 2 ** 7, end: 2 ** 14, sightings: 96 },
  { first: FIRST_CODE, end: 2 ** 7, sightings: 12_288 },
];
const LONGEST_SYMBOL = 64;
const SIGHTING_BITS = 22;
const SPACE = 32;
const [CODE, SIGHTINGS, WIDTH] = [0, 1, 2];

/** Writes text as symbols, and adds those that keep coming to the codebook. */
export class TextCoder {
  /** Additions to the codebook that no committed segment holds yet. */
  readonly unsaved = new ByteWriter();
  private readonly symbols = new TermTable();
  /** By a symbol's number in `symbols`. */
  private states = new Int32Array(0);
  private readonly nextCodes = TIERS.map(({ first }) => first);
  /** How often the symbols with no code were met, by their hashes. */
  private readonly sightings = new Uint8Array(1 << SIGHTING_BITS);

  learn(symbols: Buffer): void {
    forEachSymbol(symbols, (code, start, end) => {
      const tier = TIERS.findIndex(({ first }) => code >= first);
      this.nextCodes[tier] = Math.max(this.nextCodes[tier], code + 1);
      this.note(symbols, start, end, tier, code);
    });
  }

  write(text: Buffer, start: number, end: number, into: ByteWriter): void {
    for (let at = start; at < end; ) {
      const from = at;
      const isWord = BYTE_KINDS[text[at++]] === WORD;
      if (!isWord) while (at < end && BYTE_KINDS[text[at]] !== WORD) at++;
      else
        for (; at < end; at++) {
          const kind = BYTE_KINDS[text[at]];
          if (kind !== WORD && !(kind === JOINER && at + 1 < end && BYTE_KINDS[text[at + 1]] === WORD)) break;
        }
      this.writeSymbol(text, from, at, into);
      if (isWord && at + 1 < end && text[at] === SPACE && BYTE_KINDS[text[at + 1]] === WORD) at++;
    }
  }

  private writeSymbol(text: Buffer, start: number, end: number, into: ByteWriter): void {
    const hash = hashOf(text, start, end);
    const number = this.symbols.find(text, start, end, hash);
    if (number < 0) {
      this.spellOut(text, start, end, hash, into);
      return;
    }
    const { states } = this;
    into.number(states[WIDTH * number + CODE]);
    // It stops at the top, so that it never wraps round.
    const sightings = Math.min(states[WIDTH * number + SIGHTINGS], TIERS[2].sightings) + 1;
    states[WIDTH * number + SIGHTINGS] = sightings;
    if (sightings === TIERS[1].sightings) this.promote(text, start, end, 1);
    else if (sightings === TIERS[2].sightings) this.promote(text, start, end, 2);
  }

  private spellOut(text: Buffer, start: number, end: number, hash: number, into: ByteWriter): void {
    if (end - start >= FIRST_CODE) into.number(0);
    into.number(end - start);
    into.bytes(text, start, end);
    const place = hash >>> (32 - SIGHTING_BITS);
    if (end - start > LONGEST_SYMBOL || ++this.sightings[place] < TIERS[0].sightings) return;
    this.sightings[place] = 0;
    this.promote(text, start, end, 0);
  }

  private promote(text: Buffer, start: number, end: number, tier: number): void {
    if (this.nextCodes[tier] === TIERS[tier].end) return;
    const code = this.nextCodes[tier]++;
    this.unsaved.number(code);
    this.unsaved.number(end - start);
    this.unsaved.bytes(text, start, end);
    this.note(text, start, end, tier, code);
  }

  private note(text: Buffer, start: number, end: number, tier: number, code: number): void {
    const at = WIDTH * this.symbols.add(text, start, end);
    this.states = withRoom(this.states, at + WIDTH);
    if (TIERS[tier].sightings < this.states[at + SIGHTINGS]) return;
    this.states[at + CODE] = code;
    this.states[at + SIGHTINGS] = TIERS[tier].sightings;
  }
}
