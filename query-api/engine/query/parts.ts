import { type Unit, unitsOf } from "../../../text/analysis/words.js";
import type { Clause } from "./parse.js";

/** What is past this is left out. */
const MAX_UNITS = 100;
/** With this many words outside of its quotes, and this many stop words among them, a query is a sentence. */
const SENTENCE = { words: 8, stopWords: 2 };
/** With this many, and this many that are no stop words, it may be an error message. */
const MESSAGE = { words: 4, telling: 2 };

/** A clause and its words. */
export interface Part {
  clause: Clause;
  units: Unit[];
}

export const isStrict = ({ quoted, inTitle }: Clause): boolean => quoted || inTitle;

/** The clauses that have words, in their groups, and all of those words in order. */
export function partsOf(groups: Clause[][]): { parsed: Part[][]; all: Unit[] } {
  const parsed: Part[][] = [];
  const all: Unit[] = [];
  for (const group of groups) {
    const parts: Part[] = [];
    for (const clause of group) {
      const units = unitsOf(clause.text).slice(0, MAX_UNITS - all.length);
      for (const unit of units) all.push(unit);
      if (units.length > 0) parts.push({ clause, units });
    }
    if (parts.length > 0) parsed.push(parts);
  }
  return { parsed, all };
}

export const mayBeSentence = (q: string): boolean => unitsOf(q).length >= SENTENCE.words;

/**
 * A sentence quotes as prose does, and an error message quotes a name of the asker's own, so those quotation marks
 * demand nothing. Returns the parts that had them.
 */
export function unquote(groups: Part[][], all: Unit[], stopWords: Set<Unit>, isKnown: (unit: Unit) => boolean): Part[] {
  if (all.length <= MESSAGE.words) return [];
  const outside = groups.flat().flatMap(({ clause, units }) => (clause.quoted ? [] : units));
  if (outside.length < MESSAGE.words) return [];
  const quoted = groups.flatMap((group) => (group.length === 1 && group[0].clause.quoted ? group : []));
  const stops = outside.filter((unit) => stopWords.has(unit)).length;
  const isSentence =
    outside.length >= SENTENCE.words &&
    stops >= SENTENCE.stopWords &&
    quoted.filter(({ units }) => units.length > 1).length <= 1;
  const isOwnName = ({ clause, units }: Part) =>
    outside.length - stops >= MESSAGE.telling && !/\s/.test(clause.text) && !units.every(isKnown);
  const freed = isSentence ? quoted : quoted.filter(isOwnName);
  for (const part of freed) part.clause = { ...part.clause, quoted: false };
  return freed;
}
