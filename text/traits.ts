import { createHash } from "node:crypto";
import type { ReadPage } from "../schemas/page.js";
import { MIN_HASHES, PARITY_INTS, type Traits } from "../schemas/records/graph.js";
import { characters, loadCharacters } from "./analysis/characters.js";

/** With fewer words, two pages that read alike may well differ in what cannot be read: a picture, a script. */
const LEAST_WORDS = 5;
/** With fewer words, what tells two pages apart may have been taken for boilerplate. */
const SHORT_WORDS = 30;
/** The title that a document without one is given, which tells of its address and not its text. */
const FILE_NAME = /^\S+\.(?:html?|txt|md|pdf|docx)$/i;

/** A word is an echo if it was also one of this many words before it. */
const ECHO_WINDOW = 8;
const ECHO_SLOTS = 256;
/** Shorter blocks are cells and list items, where words repeat honestly. There, only the title's words count. */
const PARAGRAPH_CHARACTERS = 200;
const STUFFING = { leastEchoes: 20, fromShare: 0.3, fullShare: 0.6, spam: 0.9 };
/** Mild, since tabs and dialogs hide text too, and hidden text is not indexed and so gains nothing. */
const HIDING = { leastCharacters: 500, fromShare: 0.7, fullShare: 0.9, spam: 0.25 };

const COMMA = 44;
const FULL_STOP = 46;

const isLetter = (code: number) => ((code | 32) >= 97 && (code | 32) <= 122) || (code >= 0xc0 && code < 0x2000);
/** Thai and its neighbours, Chinese and Japanese, where each character has to stand for a word. */
const isUnspaced = (code: number) => (code >= 0x0e00 && code < 0x1100) || (code >= 0x3040 && code < 0xa000);

/** Spreads the bits of a 32-bit number over all of its places. */
export function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** Sums up a text's three-word phrases and counts its echoes, in one walk that makes no strings. */
class Survey {
  words = 0;
  echoes = 0;
  readonly parity: number[] = new Array(PARITY_INTS).fill(0);
  readonly least: number[] = new Array(MIN_HASHES).fill(0);
  private last = 0;
  private beforeLast = 0;
  /** Pairs of a word and the place up to which it would be an echo. */
  private readonly recent = new Int32Array(2 * ECHO_SLOTS);

  constructor(private readonly title?: Survey) {}

  read(text: string): this {
    const length = loadCharacters(text);
    const isParagraph = length >= PARAGRAPH_CHARACTERS;
    let word = 0;
    let letters = 0;
    for (let at = 0; at <= length; at++) {
      const code = characters[at];
      // A name such as java.util.List is one word, and not one of letters.
      const isJoint = code === FULL_STOP && characters[at + 1] > 32;
      if (code > 32 && code !== COMMA && (code !== FULL_STOP || isJoint)) {
        word = (Math.imul(word ^ (code | 32), 0x01000193) + 1) | 0;
        letters += isLetter(code) ? 1 : -length;
        if (code < 0x0e00 || !isUnspaced(code)) continue;
        letters = 3;
      }
      if (word === 0) continue;
      this.addPhrase(word);
      if (letters >= 3) this.listenForEcho(word, isParagraph);
      word = 0;
      letters = 0;
    }
    return this;
  }

  private addPhrase(word: number): void {
    const phrase = mix((word + Math.imul(this.last, 31) + Math.imul(this.beforeLast, 961)) | 0);
    this.parity[(phrase >>> 5) & (PARITY_INTS - 1)] ^= 1 << phrase;
    // Below zero, which leaves zero for a bin that no phrase fell in.
    const hash = phrase | 0x80000000;
    const bin = phrase & (MIN_HASHES - 1);
    if (hash < this.least[bin]) this.least[bin] = hash;
    this.beforeLast = this.last;
    this.last = word;
    this.words++;
  }

  private listenForEcho(word: number, isParagraph: boolean): void {
    const slot = 2 * ((word >>> 16) & (ECHO_SLOTS - 1));
    const isEcho = this.recent[slot] === word && this.recent[slot + 1] >= this.words;
    if (isEcho && (isParagraph || this.title?.recent[slot] === word)) this.echoes++;
    this.recent[slot] = word;
    this.recent[slot + 1] = this.words + ECHO_WINDOW;
  }
}

function penalty(share: number, rule: typeof STUFFING | typeof HIDING): number {
  return rule.spam * Math.min(1, Math.max(0, (share - rule.fromShare) / (rule.fullShare - rule.fromShare)));
}

function textSpamOf({ blocks, hiddenCharacters: hidden }: ReadPage, { words, echoes }: Survey): number {
  const shown = blocks.reduce((sum, { text }) => sum + text.length, 0);
  return Math.max(
    echoes < STUFFING.leastEchoes ? 0 : penalty(echoes / words, STUFFING),
    hidden < HIDING.leastCharacters ? 0 : penalty(hidden / (hidden + shown), HIDING),
  );
}

const digest = (parts: string[]) => createHash("sha1").update(parts.join(" ")).digest();

/** What the rank job needs to know of a page's text to find copies and spam. */
export function traitsOf(page: ReadPage): Traits {
  const main = page.blocks.filter(({ role }) => role !== "boilerplate");
  const survey = new Survey(new Survey().read(page.title));
  for (const { text } of main) survey.read(text);
  const { words } = survey;
  const isShort = words < SHORT_WORDS;
  // The same text for another region is another page: a search for that country must still find it.
  const label = [page.region, !isShort && FILE_NAME.test(page.title) ? "" : page.title, "\n"];
  const telling = (isShort ? page.blocks : main).map(({ text }) => text);
  const headings = main.filter(({ role }) => role === "heading").map(({ text }) => text);
  return {
    textHash: words < LEAST_WORDS ? "" : digest(label.concat(telling)).toString("base64", 0, 12),
    outlineHash: digest(label.concat(headings)).readInt32LE(),
    words,
    sketch: survey.parity.concat(survey.least),
    textSpam: textSpamOf(page, survey),
  };
}
