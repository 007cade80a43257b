import { termOf } from "./fold.js";
import { memo } from "./memo.js";

/** What takes one position in a text. */
export interface Word {
  term: string;
  /** Of `snake_case`, `camelCase` or `C++`: the words inside it. */
  pieces: string[];
  /** Where it stands in its token. */
  start: number;
  end: number;
}

/** Words with no space between them, such as `os.path.join`, or one character of a script that uses no spaces. */
export interface Token {
  words: Word[];
  /** The words as one term, or the character with the next one. "" for a word that stands alone. */
  joined: string;
  unspaced: boolean;
}

const UNKNOWN = 0;
const OTHER = 1;
const LETTER = 2;
const MARK = 3;
const UNSPACED = 4;
const JOINER = 5;

const MAX_TERM_LENGTH = 80;
const MAX_PIECES = 8;
const MAX_TOKEN_LENGTH = 256;

const kinds = new Uint8Array(0x110000);

function classify(character: string): number {
  if (/\p{M}|[\u00ad\u2060\uff9e\uff9f]|\u200c|\u200d/u.test(character)) return MARK;
  if (/[-.'’]/.test(character)) return JOINER;
  if (!/[\p{L}\p{N}_]/u.test(character)) return OTHER;
  return /[\p{sc=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Mymr}]/u.test(character)
    ? UNSPACED
    : LETTER;
}

function kindAt(text: string, at: number): number {
  if (at >= text.length) return OTHER;
  let code = text.charCodeAt(at);
  if (code >= 0xd800 && code <= 0xdfff) {
    // The second half of a pair goes wherever the first half went.
    if (code >= 0xdc00) return MARK;
    code = text.codePointAt(at) ?? code;
  }
  if (kinds[code] === UNKNOWN) kinds[code] = classify(String.fromCodePoint(code));
  return kinds[code];
}

function endOfCharacter(text: string, start: number): number {
  let end = start + 1;
  while (end - start < 8 && kindAt(text, end) === MARK) end++;
  return end;
}

function endOfSpacedToken(text: string, start: number): number {
  let end = start + 1;
  for (; end - start < MAX_TOKEN_LENGTH; end++) {
    const kind = kindAt(text, end);
    if (kind !== LETTER && kind !== MARK && !(kind === JOINER && kindAt(text, end + 1) === LETTER)) break;
  }
  // C++, g++ and F# are names, where a sign after a longer word is only a sign.
  if (end - start > 1) return end;
  if (text.startsWith("++", end)) return end + 2;
  return text[end] === "#" && kindAt(text, end + 1) !== LETTER ? end + 1 : end;
}

const clipped = (word: string) => termOf(word).slice(0, MAX_TERM_LENGTH).toWellFormed();

function wordAt(written: string, start: number): Word {
  const term = clipped(written);
  const pieces = /^[a-z]+$/.test(written)
    ? []
    : written
        .split(/[_+#]+|(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u, MAX_PIECES)
        .map(clipped)
        .filter((piece, at, all) => piece !== "" && piece !== term && all.indexOf(piece) === at);
  return { term, pieces, start, end: start + written.length };
}

const spacedToken = memo(40_000, (written): Token => {
  const words: Word[] = [];
  let start = 0;
  for (const text of written.split(/[-.'’]/)) {
    const word = wordAt(text, start);
    if (/[^_]/.test(word.term)) words.push(word);
    start += text.length + 1;
  }
  return { words, joined: words.length > 1 ? clipped(written.replace(/[-'’]/g, "")) : "", unspaced: false };
});

const unspacedToken = memo(20_000, (pair): Token => {
  const end = endOfCharacter(pair, 0);
  const term = clipped(pair.slice(0, end));
  return {
    words: term ? [{ term, pieces: [], start: 0, end }] : [],
    joined: end < pair.length ? clipped(pair) : "",
    unspaced: true,
  };
});

/** The one tokeniser, for pages, anchors, queries and snippets. `end` is where the token's `joined` form ends. */
export function forEachToken(text: string, visit: (token: Token, start: number, end: number) => void): void {
  for (let start = 0; start < text.length; ) {
    const kind = kindAt(text, start);
    if (kind === LETTER) {
      const end = endOfSpacedToken(text, start);
      const token = spacedToken(text.slice(start, end));
      if (token.words.length > 0) visit(token, start, end);
      start = end;
    } else if (kind === UNSPACED) {
      const next = endOfCharacter(text, start);
      const end = kindAt(text, next) === UNSPACED ? endOfCharacter(text, next) : next;
      const token = unspacedToken(text.slice(start, end));
      if (token.words.length > 0) visit(token, start, end);
      start = next;
    } else start++;
  }
}

/** The terms of a text, one for each position. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  forEachToken(text.normalize(), ({ words }) => {
    for (const { term } of words) terms.push(term);
  });
  return terms;
}
