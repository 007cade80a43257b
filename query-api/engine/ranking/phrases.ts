import { FIELD, FIELD_MASK, PIECE } from "../../../schemas/records/tokens.js";
import type { Phrase, Plan } from "../query/plan.js";
import type { Catalog } from "../storage/catalog.js";
import { READ_SHIFT } from "../storage/positions.js";
import { OccurrenceReader, scratch } from "./occurrences.js";
import { rowsBySegment } from "./selection.js";

/** A phrase of common words is mostly found among this many occurrences of each, and the rest can stay unread. */
const FIRST_LOOK = 24;
const ALL = 2 ** 26;

interface Word {
  reader: OccurrenceReader;
  offset: number;
}

/** The start of `scratch` holds the positions where the phrase may still start, and each word leaves fewer. */
function hasPhrase(words: Word[], row: number, inTitle: boolean): boolean {
  for (let most = FIRST_LOOK, cut = false; ; most = ALL, cut = false) {
    let starts = 0;
    for (let word = 0; word < words.length && (word === 0 || starts > 0); word++) {
      const end = words[word].reader.read(row, starts, most);
      cut ||= end - starts >= most;
      let kept = 0;
      for (let at = starts, next = 0; at < end; at++) {
        if (inTitle ? (scratch[at] & FIELD_MASK) !== FIELD.title : scratch[at] & PIECE) continue;
        const start = (scratch[at] >> READ_SHIFT) - words[word].offset;
        while (next < starts && scratch[next] < start) next++;
        if (word > 0 && (next === starts || scratch[next] !== start)) continue;
        if (word > 0) next++;
        scratch[kept++] = start;
      }
      starts = kept;
    }
    if (starts > 0 || !cut) return starts > 0;
  }
}

/** Which of some pages have a phrase. */
export function pagesWith(phrase: Phrase, slots: number[], catalog: Catalog): Set<number> {
  const holders = new Set<number>();
  for (const [segment, rows] of rowsBySegment(catalog.shelves.pages, slots)) {
    const words = phrase.words
      .map((lists, offset) => ({ reader: new OccurrenceReader(segment, lists, phrase.leastLikeness), offset }))
      .sort((a, b) => a.reader.rows - b.reader.rows);
    for (const row of rows) if (hasPhrase(words, row, phrase.inTitle)) holders.add(segment.slots[row]);
  }
  return holders;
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
