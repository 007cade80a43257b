// A term in 32 bits, so that spelling and completion can sift a whole dictionary without decoding it:
// which letters it has, its length, and roughly how many pages have it. 0 stands for a key that is no word.

const LETTER_BITS = 21;
const LENGTH_BITS = 5;
const LETTERS = (1 << LETTER_BITS) - 1;
const MAX_LENGTH = (1 << LENGTH_BITS) - 1;

export function sketchOf(folded: string): number {
  if (folded.length > MAX_LENGTH) return 0;
  let letters = 0;
  for (let at = 0; at < folded.length; at++) letters |= 1 << (folded.charCodeAt(at) % LETTER_BITS);
  return letters | (folded.length << LETTER_BITS);
}

/** A merge may leave a form with no pages. */
export function withPopularity(sketch: number, pages: number): number {
  const popularity = 31 - Math.clz32(Math.min(pages || 1, 0xb000) ** 2);
  return sketch && (sketch & ((1 << (LETTER_BITS + LENGTH_BITS)) - 1)) | (popularity << (LETTER_BITS + LENGTH_BITS));
}

export const popularityOf = (sketch: number): number => sketch >>> (LETTER_BITS + LENGTH_BITS);

function hasAtMost(bits: number, count: number): boolean {
  let rest = bits;
  for (let cleared = 0; cleared < count; cleared++) rest &= rest - 1;
  return rest === 0;
}

/** False only if the two words are more than `edits` edits apart. */
export function mayBeWithin(a: number, b: number, edits: number): boolean {
  const longer = ((a >>> LETTER_BITS) & MAX_LENGTH) - ((b >>> LETTER_BITS) & MAX_LENGTH);
  return (
    Math.abs(longer) <= edits &&
    hasAtMost(a & ~b & LETTERS, edits + Math.min(0, longer)) &&
    hasAtMost(b & ~a & LETTERS, edits - Math.max(0, longer))
  );
}
