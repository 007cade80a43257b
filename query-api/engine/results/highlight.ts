import { escapeUTF8 } from "entities";
import { forEachToken } from "../../../text/analysis/tokens.js";

/** A passage as HTML, with `<mark>` around each of `terms`. Marks that touch become one. */
export function highlight(text: string, terms: ReadonlySet<string>): string {
  const marks: number[] = [];
  const mark = (start: number, end: number) => {
    if (marks.length > 0 && start <= marks[marks.length - 1]) marks.push(Math.max(end, marks.pop() as number));
    else marks.push(start, end);
  };
  forEachToken(text, ({ words, joined }, start, end) => {
    if (joined && terms.has(joined)) mark(start, end);
    for (const word of words) {
      if (terms.has(word.term) || word.pieces.some((piece) => terms.has(piece)))
        mark(start + word.start, start + word.end);
    }
  });
  let html = "";
  let done = 0;
  for (let at = 0; at < marks.length; at += 2) {
    html += `${escapeUTF8(text.slice(done, marks[at]))}<mark>${escapeUTF8(text.slice(marks[at], marks[at + 1]))}</mark>`;
    done = marks[at + 1];
  }
  return html + escapeUTF8(text.slice(done));
}
