import type { Block } from "../../schemas/page.js";
import { FIELD } from "../../schemas/records/tokens.js";
import { characters } from "./characters.js";
import { SPAN, SPAN_KIND, spans } from "./tokens.js";

/** The fields of a block's words: one for those that start before `leadEnd`, and one for the rest. */
export interface Layout {
  lead: number;
  leadEnd: number;
  rest: number;
}

const SHORT_HEADING_WORDS = 2;
const NINE = 57;
const LONGEST_LINK = 200;
/** What stands before a bracket is a name only if it is this short. */
const LONGEST_NAME = 100;

export const throughout = (field: number): Layout => ({ lead: field, leadEnd: 0, rest: field });

/** Numbers are not counted, since they are mostly those of chapters. */
function countWords(): number {
  let words = 0;
  for (let span = 0; span < spans.count; span++) {
    if ((spans.flags(span) & SPAN_KIND) === SPAN.word && characters[spans.start(span)] > NINE) words++;
  }
  return words;
}

function endOfFirstToken(): number {
  let span = 0;
  while (span < spans.count - 1 && (spans.flags(span) & SPAN_KIND) === SPAN.piece) span++;
  return spans.end(span);
}

/** How much each part of a block of main text says about its page. `spans` must have just read it. */
export function layoutOf({ role, bookmarks }: Block, text: string, linkTexts: ReadonlySet<string>): Layout {
  if (spans.count === 0) return throughout(FIELD.body);
  if (text.length <= LONGEST_LINK && linkTexts.has(text)) return throughout(FIELD.link);
  if (role === "heading") return throughout(countWords() <= SHORT_HEADING_WORDS ? FIELD.shortHeading : FIELD.heading);
  const firstEnd = endOfFirstToken();
  if (role === "definition") {
    // What follows a defined name is mostly its parameters, its type or its value.
    const cut = text.slice(firstEnd, LONGEST_NAME).search(/[(=:[—–]/);
    return { lead: FIELD.definition, leadEnd: cut < 0 ? LONGEST_NAME : firstEnd + cut, rest: FIELD.body };
  }
  if (bookmarks?.includes(0)) return { lead: FIELD.definition, leadEnd: firstEnd, rest: FIELD.body };
  const isEntry = firstEnd === text.length || text[firstEnd + (text[firstEnd] === " " ? 1 : 0)] === "(";
  return { lead: isEntry ? FIELD.entry : FIELD.opening, leadEnd: firstEnd, rest: FIELD.body };
}
