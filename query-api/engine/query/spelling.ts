import { fold } from "../../../text/analysis/fold.js";
import { termOfKey, toBinary } from "../storage/keys.js";
import { mayBeWithin, sketchOf } from "../storage/sketch.js";
import type { Vocabulary } from "./vocabulary.js";

/** A word with a digit is a code or a version, where a near miss is another thing. */
const CORRECTABLE = /^[\p{L}\p{M}_]{4,30}$/u;
const TWO_EDITS_FROM = 8;
/** The letters of an alphabet lie within this many code points of each other. */
const ALPHABET_SPAN = 32;

/** Whether so many insertions, deletions, substitutions and swaps of neighbours turn one word into the other. */
function isWithin(a: string, b: string, edits: number, inA = 0, inB = 0): boolean {
  let i = inA;
  let j = inB;
  for (; i < a.length && a[i] === b[j]; j++) i++;
  if (i >= a.length || j >= b.length) return Math.abs(a.length - i - (b.length - j)) <= edits;
  if (edits === 0) return false;
  return (
    isWithin(a, b, edits - 1, i + 1, j + 1) ||
    isWithin(a, b, edits - 1, i + 1, j) ||
    isWithin(a, b, edits - 1, i, j + 1) ||
    (a[i] === b[j + 1] && a[i + 1] === b[j] && isWithin(a, b, edits - 1, i + 2, j + 2))
  );
}

/** Words, each with its frequency. */
type Near = [term: string, pages: number][];

function wordsWithin(word: string, edits: number, prefixes: string[], vocabulary: Vocabulary): Near {
  const sketch = sketchOf(word);
  const candidates = new Set<string>();
  for (const prefix of new Set(prefixes.map(toBinary))) {
    for (const { dictionary } of vocabulary.segments) {
      dictionary.sift(prefix, (other, ordinal) => {
        if (!mayBeWithin(sketch, other, edits)) return;
        const term = termOfKey(dictionary.keyAt(ordinal));
        if (isWithin(word, fold(term), edits) && CORRECTABLE.test(term)) candidates.add(term);
      });
    }
  }
  return [...candidates]
    .map((term): Near[number] => [term, vocabulary.pagesWith(term)])
    .filter(([, pages]) => pages > 0);
}

const startOf = ([first, second]: string) => first + second;

/** How a word may start if one of its first two letters is where the mistake is. */
function otherStarts([a, b, c, d]: string): string[] {
  const starts = [b + c + d, a + c + d, b + a + c, a + c + b];
  const middle = (c === "_" ? b : c).codePointAt(0) as number;
  for (let code = middle - ALPHABET_SPAN; code <= middle + ALPHABET_SPAN; code++) {
    const letter = String.fromCodePoint(code);
    if (/[\p{Ll}\p{Lo}]/u.test(letter)) starts.push(letter + b + c, a + letter + c, letter + a + b, a + letter + b);
  }
  return starts;
}

/**
 * The visible words one edit away that start alike, or else any that are one edit away, or else, for a long word, those
 * two edits away that start alike. Only small parts of the dictionary are read, so its size matters little.
 */
export function nearWords(word: string, vocabulary: Vocabulary): Near {
  if (!CORRECTABLE.test(word)) return [];
  let near = wordsWithin(word, 1, [startOf(word)], vocabulary);
  if (near.length === 0) near = wordsWithin(word, 1, otherStarts(word), vocabulary);
  return near.length > 0 || word.length < TWO_EDITS_FROM ? near : wordsWithin(word, 2, [startOf(word)], vocabulary);
}

/** The commonest of the nearest, or "". Several slices' near words may be put together for this. */
export function likeliestOf(word: string, near: Near): string {
  const distance = (term: string) =>
    isWithin(word, fold(term), 1) ? Number(!fold(term).startsWith(startOf(word))) : 2;
  return (
    near.toSorted(([a, ofA], [b, ofB]) => distance(a) - distance(b) || ofB - ofA || (a < b ? -1 : 1))[0]?.[0] ?? ""
  );
}
