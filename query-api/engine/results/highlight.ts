import { escapeUTF8 } from "entities";
import { TermTable } from "../../../text/analysis/term-table.js";
import { spell, spelled } from "../../../text/analysis/terms.js";
import { SPAN, SPAN_KIND, Spans } from "../../../text/analysis/tokens.js";

const spans = new Spans();
const wanted = new TermTable();
/** The first bytes of the wanted terms, by which most words are passed over without being spelled out. */
const initials = new Uint8Array(256);

/**
 * Gives the function that makes a passage into HTML, with `<mark>` around each of `terms`. Marks that touch become one.
 * It is valid until the next call.
 */
export function highlighter(terms: Iterable<string>): (text: string) => string {
  wanted.clear();
  initials.fill(0);
  for (const term of terms) {
    wanted.add(spelled, 0, spelled.write(term));
    initials[spelled[0]] = 1;
  }
  return highlight;
}

function highlight(text: string): string {
  let html = "";
  let done = 0;
  let markStart = 0;
  let markEnd = 0;
  const closeMark = () => {
    if (markEnd === 0) return;
    html += `${escapeUTF8(text.slice(done, markStart))}<mark>${escapeUTF8(text.slice(markStart, markEnd))}</mark>`;
    done = markEnd;
  };
  spans.read(text);
  for (let span = 0; span < spans.count; span++) {
    const first = text.charCodeAt(spans.start(span));
    if (first < 128 && !initials[first] && !initials[first | 32] && !(text.charCodeAt(spans.start(span) + 1) > 127))
      continue;
    if (!wanted.has(spelled, 0, spell(text, spans.start(span), spans.end(span)))) continue;
    // A piece marks the whole word that it is in.
    while ((spans.flags(span) & SPAN_KIND) === SPAN.piece) span++;
    if (markEnd === 0 || spans.start(span) > markEnd) {
      closeMark();
      markStart = spans.start(span);
    }
    markEnd = Math.max(markEnd, spans.end(span));
  }
  closeMark();
  return html + escapeUTF8(text.slice(done));
}
