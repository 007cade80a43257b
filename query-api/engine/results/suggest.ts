import { fold } from "../../../text/analysis/fold.js";
import { respell } from "../../../text/analysis/respell.js";
import { unitsOf, wordsOf } from "../../../text/analysis/words.js";
import type { Vocabulary } from "../query/vocabulary.js";
import type { Dictionary } from "../storage/dictionary.js";
import { stemPrefix, termOfKey, titleKey, toBinary } from "../storage/keys.js";
import { popularityOf } from "../storage/sketch.js";
import type { Hit } from "../types.js";

const MAX_CHARACTERS = 200;
/** How many titles and words are looked at in each segment. */
const TITLES_READ = 64;
const WORDS_READ = 24;
/** Removed and restricted pages may have taken all those places, and then this many times as much is looked at. */
const WIDER = 32;
const ENOUGH = 8;
const ENDS_IN_FILTER = /(?:^|[\s(-])(?:site|lang|filetype|before|after):\S*$/i;

function widening<Found>(read: (breadth: number) => Found[]): Found[] {
  const found = read(1);
  return found.length >= ENOUGH ? found : read(WIDER);
}

/** Titles that start with what was typed: the best known first, and then the shortest. */
function titlesFor(q: string, { table, audience }: Vocabulary): string[] {
  const prefix = titleKey(wordsOf(q));
  const visibleAt = (breadth: number) =>
    [...new Set(table.slotsUnder(prefix, TITLES_READ * breadth))].filter((slot) => table.access[slot] >= audience);
  return widening(visibleAt)
    .sort((a, b) => table.standing[b] - table.standing[a] || table.id[a] - table.id[b])
    .slice(0, TITLES_READ)
    .map((slot) => table.stored(slot).title);
}

function commonestUnder(start: string, most: number, dictionary: Dictionary): string[] {
  const byPopularity: number[][] = Array.from({ length: 32 }, () => []);
  dictionary.sift(toBinary(start), (sketch, ordinal) => {
    const peers = byPopularity[popularityOf(sketch)];
    if (peers.length < most) peers.push(ordinal);
  });
  const ordinals = byPopularity.reverse().flat().slice(0, most);
  return ordinals.map((ordinal) => dictionary.keyAt(ordinal));
}

/** Keys start with the stem, and "runni" has already gone past that of "running". */
function keysOfStemsIn(start: string, dictionary: Dictionary): string[] {
  const found: string[] = [];
  for (let length = 2; length < start.length; length++) {
    for (const ending of ["", "e", "i", "o"]) {
      for (const { keys } of dictionary.withPrefix(stemPrefix(start.slice(0, length) + ending))) found.push(...keys);
    }
  }
  return found;
}

/** The index's words that start with a folded prefix, the commonest first. */
function wordsFor(prefix: string, vocabulary: Vocabulary): string[] {
  const starts = [...new Set([prefix, ...vocabulary.languages.map((language) => fold(respell(language, prefix)))])];
  const keysBy = (read: (start: string, dictionary: Dictionary) => string[]) =>
    vocabulary.segments.flatMap(({ dictionary }) => starts.flatMap((start) => read(start, dictionary)));
  const passed = keysBy(keysOfStemsIn);
  const visibleAt = (breadth: number) => {
    const keys = [...passed, ...keysBy((start, dictionary) => commonestUnder(start, WORDS_READ * breadth, dictionary))];
    return [...new Set(keys.map(termOfKey))]
      .filter((term) => fold(term).startsWith(prefix))
      .map((term) => ({ term, pages: vocabulary.pagesWith(term) }))
      .filter(({ pages }) => pages > 0);
  };
  return widening(visibleAt)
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
  if (!last || ENDS_IN_FILTER.test(q)) return [];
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
