import { fold } from "../../../text/analysis/fold.js";
import { unitsOf, wordsOf } from "../../../text/analysis/words.js";
import type { Vocabulary } from "../query/vocabulary.js";
import { stemPrefix, termOfKey, titleKey, toBinary } from "../storage/keys.js";
import { popularityOf } from "../storage/sketch.js";
import type { Hit } from "../types.js";

const MAX_CHARACTERS = 200;
/** How many titles and words are looked at in each segment. */
const TITLES_READ = 64;
const WORDS_READ = 24;

/** Titles that start with what was typed: the best known first, and then the shortest. */
function titlesFor(q: string, { table, audience }: Vocabulary): string[] {
  const prefix = titleKey(wordsOf(q));
  return [...new Set(table.slotsUnder(prefix, TITLES_READ))]
    .filter((slot) => table.access[slot] >= audience)
    .sort((a, b) => table.standing[b] - table.standing[a] || table.id[a] - table.id[b])
    .slice(0, TITLES_READ)
    .map((slot) => table.stored(slot).title);
}

/** The index's words that start with a folded prefix, the commonest first. */
function wordsFor(prefix: string, vocabulary: Vocabulary): string[] {
  const terms = new Set<string>();
  for (const { dictionary } of vocabulary.segments) {
    const byPopularity: number[][] = Array.from({ length: 32 }, () => []);
    dictionary.sift(toBinary(prefix), (sketch, ordinal) => {
      const peers = byPopularity[popularityOf(sketch)];
      if (peers.length < WORDS_READ) peers.push(ordinal);
    });
    for (const ordinal of byPopularity.reverse().flat().slice(0, WORDS_READ))
      terms.add(termOfKey(dictionary.keyAt(ordinal)));
    // Keys start with the stem, and "runni" has already gone past that of "running".
    for (let length = 2; length < prefix.length; length++) {
      for (const ending of ["", "e", "i"]) {
        for (const { keys } of dictionary.withPrefix(stemPrefix(prefix.slice(0, length) + ending)))
          for (const key of keys) terms.add(termOfKey(key));
      }
    }
  }
  return [...terms]
    .filter((term) => fold(term).startsWith(prefix))
    .map((term) => ({ term, pages: vocabulary.pagesWith(term) }))
    .filter(({ pages }) => pages > 0)
    .sort((a, b) => b.pages - a.pages || (a.term < b.term ? -1 : 1))
    .map(({ term }) => term);
}

/** The words of a text that start with a folded prefix: first those that follow `previous`, then the commonest. */
function wordsIn(text: string, prefix: string, previous: string | undefined): string[] {
  const counts = new Map<string, number>();
  const words = text.toLowerCase().match(/[\p{L}\p{M}\p{N}_]+/gu) ?? [];
  for (const [at, word] of words.entries()) {
    if (word.length === prefix.length || !fold(word).startsWith(prefix)) continue;
    counts.set(word, (counts.get(word) ?? 0) + (fold(words[at - 1] ?? "") === previous ? words.length : 1));
  }
  return [...counts].sort((a, b) => b[1] - a[1]).map(([word]) => word);
}

/**
 * Completions of the last word, and whole titles, which get half of the places or all that are left.
 * Words that stand in the results for the words before come ahead of the rest of the index's.
 */
export function suggest(typed: string, limit: number, vocabulary: Vocabulary, hitsFor: (q: string) => Hit[]): string[] {
  const q = typed.slice(0, MAX_CHARACTERS).toWellFormed().normalize().trimStart();
  const last = unitsOf(q).at(-1);
  if (!last) return [];
  const before = q.slice(0, -last.typed.length);
  const around = (hits: Hit[]) =>
    hits.map(({ title, snippet }) => `${title} ${snippet.replace(/<\/?mark>|&#?\w+;/g, " ")}`);
  const completions = () => [
    ...(before ? wordsIn(around(hitsFor(before)).join(" "), last.folded, unitsOf(before).at(-1)?.folded) : []),
    ...wordsFor(last.folded, vocabulary),
  ];
  const words = q.endsWith(last.typed) ? completions().map((word) => before + word) : [];
  const titles = [...new Set(titlesFor(q, vocabulary))];
  const half = Math.max(limit - titles.length, Math.floor(limit / 2));
  const inOrder = before ? [...titles, ...words] : [...words.slice(0, half), ...titles, ...words.slice(half)];
  const seen = new Set<string>();
  return inOrder.filter((text) => !seen.has(text.toLowerCase()) && seen.add(text.toLowerCase())).slice(0, limit);
}
