// The one tokeniser, for pages, anchors, queries and snippets. It finds where terms stand and makes no strings.
// A token is words with no space between them, such as `os.path.join`, or one character of a script without spaces.

import { characters, loadCharacters } from "./characters.js";

/** What a span is. Each word takes one position, which it shares with the spans of other kinds just before it. */
export const SPAN = {
  word: 0,
  /** Of `snake_case`, `camelCase` or `C++`: one of the words inside it. */
  piece: 1,
  /** All of a token's words as one term, or a character of a script without spaces with the next one. */
  joined: 2,
} as const;
export const SPAN_KIND = 3;
/** Marks that are added to a span's kind. */
export const STARTS_TOKEN = 4;
export const UNSPACED_SCRIPT = 8;
export const ALL_CAPITALS = 16;

const [UNKNOWN, OTHER, JOINER, UNSPACED, LOWER, UPPER, DIGIT, CASELESS, UNDERSCORE, MARK, RAISED] = [
  0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512,
];
const LETTER = LOWER | UPPER | DIGIT | CASELESS | UNDERSCORE;

const MAX_PIECES = 8;
const MAX_TOKEN_LENGTH = 256;
// Of the usual width, or full width.
const isHash = (code: number) => code === 0x23 || code === 0xff03;
const isPlus = (code: number) => code === 0x2b || code === 0xff0b;

const classes = new Uint16Array(0x110000);

function classify(character: string): number {
  if (/\p{M}|[\u00ad\u2060\uff9e\uff9f]|\u200c|\u200d/u.test(character)) return MARK;
  if (/[-.'’]/.test(character)) return JOINER;
  if (/[¹²³⁰⁴-⁹]/.test(character)) return RAISED;
  if (character === "_") return UNDERSCORE;
  if (/[^\p{L}\p{N}]|\p{Default_Ignorable_Code_Point}/u.test(character)) return OTHER;
  if (/[\p{sc=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Mymr}]/u.test(character))
    return UNSPACED;
  if (/\p{Ll}/u.test(character)) return LOWER;
  if (/\p{Lu}/u.test(character)) return UPPER;
  return /\p{N}/u.test(character) ? DIGIT : CASELESS;
}

function unusualClassAt(at: number): number {
  const first = characters[at];
  // The second half of a pair goes wherever the first half went.
  if (first >= 0xdc00 && first <= 0xdfff) return MARK;
  const code = String.fromCharCode(first, characters[at + 1]).codePointAt(0) as number;
  if (classes[code] === UNKNOWN) classes[code] = classify(String.fromCodePoint(code));
  return code >= 0xd800 && code < 0xdc00 ? OTHER : classes[code];
}

function classAt(at: number): number {
  const code = characters[at];
  return (code < 0xd800 && classes[code]) || unusualClassAt(at);
}

function endOfCharacter(start: number): number {
  let end = start + 1;
  while (end - start < 8 && classAt(end) === MARK) end++;
  return end;
}

function startsPiece(at: number): boolean {
  if (classAt(at) !== UPPER) return false;
  const before = classAt(at - 1);
  if (before === UPPER) return classAt(at + 1) === LOWER && classAt(at + 2) === LOWER;
  return before === LOWER || before === DIGIT;
}

const followsWord = (start: number, at: number): boolean =>
  at - start >= 3 && !((classAt(at - 1) | classAt(at - 2) | classAt(at - 3)) & (DIGIT | RAISED));

/** A raised digit is part of 50m² and 10²³, but after a word it is a footnote's mark. */
const goesOn = (next: number, start: number, at: number): boolean =>
  next === JOINER ? (classAt(at + 1) & LETTER) !== 0 : next === RAISED && !followsWord(start, at);

/** The places of a text's terms, in order. */
class Spans {
  count = 0;
  private values = new Int32Array(3 * 256);
  private pendingMarks = 0;

  start(span: number): number {
    return this.values[3 * span];
  }

  end(span: number): number {
    return this.values[3 * span + 1];
  }

  /** One of `SPAN`, with its marks. */
  flags(span: number): number {
    return this.values[3 * span + 2];
  }

  read(text: string): this {
    this.count = 0;
    for (let at = 0, length = loadCharacters(text); at < length; ) {
      const first = classAt(at);
      this.pendingMarks = STARTS_TOKEN;
      if (first & LETTER) at = this.readSpaced(at, first);
      else if (first === UNSPACED) at = this.readUnspaced(at);
      else at++;
    }
    return this;
  }

  private add(start: number, end: number, flags: number): void {
    const at = 3 * this.count++;
    if (at === this.values.length) {
      const full = this.values;
      this.values = new Int32Array(2 * at);
      this.values.set(full);
    }
    this.values[at] = start;
    this.values[at + 1] = end;
    this.values[at + 2] = flags | this.pendingMarks;
    this.pendingMarks = 0;
  }

  private readUnspaced(start: number): number {
    const end = endOfCharacter(start);
    if (classAt(end) === UNSPACED) this.add(start, endOfCharacter(end), SPAN.joined | UNSPACED_SCRIPT);
    this.add(start, end, SPAN.word | UNSPACED_SCRIPT);
    return end;
  }

  private readSpaced(start: number, first: number): number {
    let end = start + 1;
    let later = 0;
    for (; end - start < MAX_TOKEN_LENGTH; end++) {
      const next = classAt(end);
      if (!(next & (LETTER | MARK)) && !goesOn(next, start, end)) break;
      later |= next;
    }
    // C++, g++ and F# are names, where a sign after a longer word is only a sign.
    if (end - start === 1 && first & (LOWER | UPPER)) {
      const sign = characters[end];
      const isSharp = isHash(sign) && !(classAt(end + 1) & LETTER);
      const signs = isSharp ? 1 : isPlus(sign) && isPlus(characters[end + 1]) ? 2 : 0;
      if (signs > 0) this.add(start, end, SPAN.piece);
      end += signs;
    }
    if (first !== UNDERSCORE && !(later & (JOINER | UPPER | UNDERSCORE))) {
      this.add(start, end, SPAN.word);
      return end;
    }
    if (later & JOINER) this.add(start, end, SPAN.joined);
    const before = this.count;
    for (let at = start; at < end; ) at = this.readWord(at, end) + 1;
    if (later & JOINER && this.count === before) this.count--;
    return end;
  }

  /** Up to the next joiner. */
  private readWord(start: number, tokenEnd: number): number {
    const limit = this.count + MAX_PIECES;
    let end = start;
    let piece = start;
    let seen = 0;
    for (; end < tokenEnd; end++) {
      const next = classAt(end);
      if (next === JOINER) break;
      seen |= next;
      if (next === MARK && end === piece) piece++;
      if (next !== UNDERSCORE && !(next === UPPER && end > piece && startsPiece(end))) continue;
      if (end > piece && this.count < limit) this.add(piece, end, SPAN.piece);
      piece = next === UNDERSCORE ? end + 1 : end;
    }
    if (piece > start && end > piece) this.add(piece, end, SPAN.piece);
    const capitals = end - start > 1 && (seen & (UPPER | LOWER)) === UPPER ? ALL_CAPITALS : 0;
    if (seen & LETTER & ~UNDERSCORE) this.add(start, end, SPAN.word | capitals);
    return end;
  }
}

/** Filled again for text after text, so each is done with before the next is read. */
export const spans = new Spans();
