import { FIELD, FIELD_MASK, PIECE } from "../../../schemas/records/tokens.js";
import type { Phrase, Plan } from "../query/plan.js";
import type { Catalog } from "../storage/catalog.js";
import { READ_SHIFT } from "../storage/positions.js";
import type { Segment } from "../storage/segment.js";
import { OccurrenceReader, scratch } from "./occurrences.js";
import { rowsBySegment } from "./selection.js";

/** A phrase of common words is mostly found among this many occurrences of each, and the rest can stay unread. */
const FIRST_LOOK = 24;
const SNIPPET_LOOK = 500;
const ALL = 2 ** 26;

interface Word {
  reader: OccurrenceReader;
  offset: number;
}

type Part = "title" | "body" | "anywhere";

function counts(occurrence: number, part: Part): boolean {
  if (part === "title") return (occurrence & FIELD_MASK) === FIELD.title;
  return !(occurrence & PIECE) && (part === "anywhere" || (occurrence & FIELD_MASK) < FIELD.title);
}

/**
 * The start of `scratch` holds the positions where the phrase may still start, and each word leaves fewer. Gives how
 * many are left, which are all of them only if no word has more than `firstLook` occurrences.
 */
function findStarts(words: Word[], row: number, part: Part, firstLook: number): number {
  for (let most = firstLook, cut = false; ; most = ALL, cut = false) {
    let starts = 0;
    for (let word = 0; word < words.length && (word === 0 || starts > 0); word++) {
      const end = words[word].reader.read(row, starts, most);
      cut ||= end - starts >= most;
      let kept = 0;
      for (let at = starts, next = 0; at < end; at++) {
        if (!counts(scratch[at], part)) continue;
        const start = (scratch[at] >> READ_SHIFT) - words[word].offset;
        while (next < starts && scratch[next] < start) next++;
        if (word > 0 && (next === starts || scratch[next] !== start)) continue;
        if (word > 0) next++;
        scratch[kept++] = start;
      }
      starts = kept;
    }
    if (starts > 0 || !cut) return starts;
  }
}

const wordsOf = (phrase: Phrase, segment: Segment): Word[] =>
  phrase.words
    .map((lists, offset) => ({ reader: new OccurrenceReader(segment, lists, phrase.leastLikeness), offset }))
    .sort((a, b) => a.reader.rows - b.reader.rows);

/** Which of some pages have a phrase. */
export function pagesWith(phrase: Phrase, slots: number[], catalog: Catalog): Set<number> {
  const holders = new Set<number>();
  const part = phrase.inTitle ? "title" : "anywhere";
  for (const [segment, rows] of rowsBySegment(catalog.shelves.pages, slots)) {
    const words = wordsOf(phrase, segment);
    for (const row of rows) if (findStarts(words, row, part, FIRST_LOOK) > 0) holders.add(segment.slots[row]);
  }
  return holders;
}

/** Where a page's text has the phrase that is the whole query, as near to a place as may be. Otherwise that place. */
export function placeOfPhrase({ needs, phrases, saying }: Plan, slot: number, place: number, catalog: Catalog): number {
  const choices = saying && !saying.label ? [saying.phrase] : needs.length === 1 && phrases[0];
  if (!choices) return place;
  const { pages } = catalog.shelves;
  for (const phrase of choices) {
    if (phrase.inTitle) continue;
    const count = findStarts(
      wordsOf(phrase, pages.segmentOf(slot) as Segment),
      pages.rowOf(slot),
      "body",
      SNIPPET_LOOK,
    );
    const nearer = (one: number, other: number) => (Math.abs(other - place) < Math.abs(one - place) ? other : one);
    if (count > 0) return scratch.subarray(0, count).reduce(nearer);
  }
  return place;
}

export const hasPhrases = ({ phrases, excludedPhrases }: Plan): boolean => phrases.length + excludedPhrases.length > 0;

/** Those of some pages that have the phrases that a plan asks for and none that it excludes, in the same order. */
export function passingPhrases(plan: Plan, slots: number[], catalog: Catalog): number[] {
  let passing = slots;
  for (const choices of plan.phrases) {
    const holders = choices.map((phrase) => pagesWith(phrase, passing, catalog));
    passing = passing.filter((slot) => holders.some((pages) => pages.has(slot)));
  }
  for (const phrase of plan.excludedPhrases) {
    const holders = pagesWith(phrase, passing, catalog);
    passing = passing.filter((slot) => !holders.has(slot));
  }
  return passing;
}
