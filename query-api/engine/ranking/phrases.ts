import { FIELD, FIELD_MASK, PIECE, POSITION_SHIFT } from "../../../schemas/records/tokens.js";
import type { Phrase, Plan } from "../query/plan.js";
import type { Catalog } from "../storage/catalog.js";
import { Selection } from "./selection.js";

/** Which of some pages have a phrase. Each word is read only for the pages that the rarer ones left in. */
function pagesWith({ words, inTitle }: Phrase, slots: number[], catalog: Catalog): Map<number, unknown> {
  const rowsOf = (offset: number) => words[offset].reduce((sum, { entry }) => sum + entry.rows, 0);
  const occurrences: number[] = [];
  /** For each page still in, the positions where the phrase may start. */
  let starts: Map<number, number[]> | undefined;
  for (const offset of [...words.keys()].sort((a, b) => rowsOf(a) - rowsOf(b))) {
    const selection = new Selection(catalog, starts ? [...starts.keys()] : slots);
    const next = new Map<number, number[]>();
    for (const list of words[offset]) {
      selection.merge(list, (slot, posting) => {
        occurrences.length = 0;
        posting.readOccurrences(occurrences);
        const found = startsAmong(occurrences, offset, inTitle, starts?.get(slot));
        const others = next.get(slot);
        if (found.length > 0) next.set(slot, others ? others.concat(found).sort((a, b) => a - b) : found);
      });
    }
    starts = next;
  }
  return starts ?? new Map();
}

function startsAmong(occurrences: number[], offset: number, inTitle: boolean, allowed?: number[]): number[] {
  const found: number[] = [];
  let at = 0;
  for (const occurrence of occurrences) {
    if (inTitle ? (occurrence & FIELD_MASK) !== FIELD.title : occurrence & PIECE) continue;
    const start = (occurrence >> POSITION_SHIFT) - offset;
    while (allowed && at < allowed.length && allowed[at] < start) at++;
    if (!allowed || allowed[at] === start) found.push(start);
  }
  return found;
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
