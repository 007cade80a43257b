import { createHash } from "node:crypto";
import type { ReadPage } from "../schemas/page.js";
import { MIN_HASHES, PARITY_INTS, type Traits } from "../schemas/records/graph.js";
import type { Analysis } from "../schemas/records/tokens.js";

/** With fewer words, two pages that read alike may well differ in what cannot be read: a picture, a script. */
const LEAST_WORDS = 5;
/** With fewer words, what tells two pages apart may have been taken for boilerplate. */
const SHORT_WORDS = 30;

function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** Sums up the three-word phrases of a text, in one walk that makes no strings. */
class Phrases {
  words = 0;
  readonly parity = new Int32Array(PARITY_INTS);
  readonly least = new Int32Array(MIN_HASHES);
  private last = 0;
  private beforeLast = 0;

  read(text: string): void {
    let word = 0;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code > 32) word = Math.imul(word ^ code, 0x01000193) + 1;
      // From Thai upward lie the scripts that put no space between words.
      const ends = code <= 32 || (code >= 0x0e00 && (code < 0x1e00 || code >= 0x2e80));
      if (ends && word !== 0) {
        this.add(word);
        word = 0;
      }
    }
    if (word !== 0) this.add(word);
  }

  private add(word: number): void {
    const phrase = mix(word + Math.imul(this.last, 31) + Math.imul(this.beforeLast, 961));
    this.parity[(phrase >>> 5) % PARITY_INTS] ^= 1 << phrase;
    const bin = phrase & (MIN_HASHES - 1);
    // Below zero, which leaves zero for a bin that no phrase fell in.
    this.least[bin] = Math.min(this.least[bin], phrase | 0x80000000);
    this.beforeLast = this.last;
    this.last = word;
    this.words++;
  }
}

const digest = (parts: string[]) => createHash("sha1").update(parts.join(" ")).digest();

/** What the rank job needs to know of a page's text to find copies and spam. */
export function traitsOf(page: ReadPage, _analysis?: Analysis): Traits {
  const main = page.blocks.filter(({ role }) => role !== "boilerplate");
  const phrases = new Phrases();
  for (const { text } of main) phrases.read(text);
  const { words } = phrases;
  // The same text for another region is another page: a search for that country must still find it.
  const label = [page.region, page.title, "\n"];
  const telling = (words < SHORT_WORDS ? page.blocks : main).map(({ text }) => text);
  const headings = main.filter(({ role }) => role === "heading").map(({ text }) => text);
  return {
    textHash: words < LEAST_WORDS ? "" : digest(label.concat(telling)).toString("base64", 0, 12),
    outlineHash: digest(label.concat(headings)).readInt32LE(),
    words,
    sketch: [...phrases.parity, ...phrases.least],
    textSpam: 0,
  };
}
