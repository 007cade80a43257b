import { fold } from "../../../text/analysis/fold.js";
import { termOfKey, toBinary } from "../storage/keys.js";
import { mayBeWithin, sketchOf } from "../storage/sketch.js";
import type { Vocabulary } from "./vocabulary.js";

/** A word with a digit is a code or a version, where a near miss is another thing. */
const CORRECTABLE = /^[\p{L}\p{M}_]{4,30}$/u;
const TWO_EDITS_FROM = 8;

/** The insertions, deletions, substitutions and swaps of neighbours that turn one word into the other. */
export function editDistance(a: string, b: string): number {
  let older: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) row[j] = Math.min(row[j], older[j - 2] + 1);
    }
    [older, previous] = [previous, row];
  }
  return previous[b.length];
}

/** Words, each with its frequency. */
type Near = [term: string, pages: number][];

function wordsWithin(word: string, edits: number, prefix: string, vocabulary: Vocabulary): Near {
  const sketch = sketchOf(word);
  const candidates = new Set<string>();
  for (const { dictionary } of vocabulary.segments) {
    dictionary.sift(toBinary(prefix), (other, ordinal) => {
      if (mayBeWithin(sketch, other, edits)) candidates.add(termOfKey(dictionary.at(ordinal).key));
    });
  }
  return [...candidates]
    .filter((term) => editDistance(word, fold(term)) <= edits && CORRECTABLE.test(term))
    .map((term): Near[number] => [term, vocabulary.pagesWith(term)])
    .filter(([, pages]) => pages > 0);
}

/** The visible words one edit away or, if a long word has none, two edits away with the same first letter. */
export function nearWords(word: string, vocabulary: Vocabulary): Near {
  if (!CORRECTABLE.test(word)) return [];
  const [first] = word;
  const near = wordsWithin(word, 1, "", vocabulary);
  return near.length > 0 || word.length < TWO_EDITS_FROM ? near : wordsWithin(word, 2, first, vocabulary);
}

/** The commonest of the nearest, or "". */
export function likeliestOf(word: string, near: Near): string {
  const edits = (term: string) => Math.max(1, editDistance(word, fold(term)));
  return near.toSorted(([a, ofA], [b, ofB]) => edits(a) - edits(b) || ofB - ofA || (a < b ? -1 : 1))[0]?.[0] ?? "";
}
