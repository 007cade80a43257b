import { fold } from "./fold.js";
import { termAt } from "./terms.js";
import { ALL_CAPITALS, SPAN, SPAN_KIND, STARTS_TOKEN, spans, UNSPACED_SCRIPT } from "./tokens.js";

/** One word of a short text, or a pair of characters in a script without spaces. */
export interface Unit {
  term: string;
  folded: string;
  /** As it was written. */
  typed: string;
  pieces: string[];
  /** The dotted or hyphenated name that it is part of, or "". */
  partOf: string;
  unspaced: boolean;
  capitals: boolean;
}

/** The text must be in Unicode's composed form. Scripts that use no spaces give overlapping pairs of characters. */
export function unitsOf(text: string): Unit[] {
  const units: Unit[] = [];
  let partOf = "";
  let pieces: string[] = [];
  let coveredTo = 0;
  spans.read(text);
  for (let span = 0; span < spans.count; span++) {
    const start = spans.start(span);
    const end = spans.end(span);
    const flags = spans.flags(span);
    const unspaced = (flags & UNSPACED_SCRIPT) !== 0;
    if (end <= coveredTo) continue;
    const term = termAt(start, end);
    if (flags & STARTS_TOKEN) partOf = "";
    if ((flags & SPAN_KIND) === SPAN.piece) {
      if (!pieces.includes(term)) pieces.push(term);
    } else if ((flags & SPAN_KIND) === SPAN.joined && !unspaced) partOf = term;
    else {
      const capitals = (flags & ALL_CAPITALS) !== 0;
      units.push({ term, folded: fold(term), typed: text.slice(start, end), pieces, partOf, unspaced, capitals });
      pieces = [];
      coveredTo = end;
    }
  }
  return units;
}

/** The words of a text in order, with case, accents and width folded, and not stemmed. */
export const wordsOf = (text: string): string[] => unitsOf(text.normalize()).map(({ folded }) => folded);

/** The terms of a text, one for each position. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  spans.read(text);
  for (let span = 0; span < spans.count; span++) {
    if ((spans.flags(span) & SPAN_KIND) === SPAN.word) terms.push(termAt(spans.start(span), spans.end(span)));
  }
  return terms;
}
