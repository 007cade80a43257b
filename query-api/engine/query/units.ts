import { fold } from "../../../text/analysis/fold.js";
import { forEachToken } from "../../../text/analysis/tokens.js";
import type { Clause } from "./parse.js";

/** One word of a query, or a pair of characters in a script without spaces. */
export interface Unit {
  term: string;
  folded: string;
  /** As it was typed. */
  typed: string;
  pieces: string[];
  /** The dotted or hyphenated name that it is part of, or "". */
  partOf: string;
  unspaced: boolean;
}

export function unitsOf({ text }: Pick<Clause, "text">): Unit[] {
  const units: Unit[] = [];
  let coveredTo = 0;
  forEachToken(text, ({ words, joined, unspaced }, start, end) => {
    if (unspaced && joined) {
      units.push({ term: joined, folded: joined, typed: text.slice(start, end), pieces: [], partOf: "", unspaced });
    } else if (end > coveredTo) {
      for (const word of words) {
        const { term, pieces } = word;
        const typed = text.slice(start + word.start, start + word.end);
        units.push({ term, folded: fold(term), typed, pieces, partOf: joined, unspaced });
      }
    }
    coveredTo = end;
  });
  return units;
}
