import { unescape as percentDecode } from "node:querystring";
import type { Block, ReadPage } from "../../schemas/page.js";
import { type Analysis, BOOKMARKED, CAPITALS, FIELD, PIECE, POSITION_SHIFT } from "../../schemas/records/tokens.js";
import { type Layout, layoutOf, throughout } from "./fields.js";
import { Passages } from "./passages.js";
import { TermTable } from "./term-table.js";
import { spell, spelled } from "./terms.js";
import { ALL_CAPITALS, SPAN, SPAN_KIND, Spans, STARTS_TOKEN } from "./tokens.js";

/** Positions left empty between blocks, so that no phrase runs from one into the next. */
const BLOCK_GAP = 4;
/** An occurrence must fit in a small integer. */
const LAST_POSITION = 2 ** (30 - POSITION_SHIFT) - 2 ** 16;
/** How many positions around a bookmark it speaks for. */
const BOOKMARK_REACH = { before: 10, after: 24 };
/** A page with more bookmarks for its length has them on everything, and so singles nothing out. */
const LEAST_POSITIONS_A_BOOKMARK = 12;

/** A page's terms as they come, in a flat list that is sorted by term at the end. It serves page after page. */
class Occurrences {
  position = 0;
  private readonly terms = new TermTable();
  /** Pairs of a term's number and an occurrence. */
  private pairs = new Int32Array(2 ** 16);
  private used = 0;
  private readonly bookmarks: number[] = [];

  clear(): void {
    this.bookmarks.length = 0;
    this.terms.clear();
    this.position = this.used = 0;
  }

  add(text: string, spans: Spans, { lead, leadEnd, rest }: Layout, passages?: Passages): void {
    if (this.used + 2 * spans.count > this.pairs.length) {
      const full = this.pairs;
      this.pairs = new Int32Array(2 * this.used + 4 * spans.count);
      this.pairs.set(full);
    }
    const { pairs, terms } = this;
    let { position, used } = this;
    for (let span = 0; span < spans.count && position < LAST_POSITION; span++) {
      const start = spans.start(span);
      const flags = spans.flags(span);
      if (flags & STARTS_TOKEN) passages?.reach(start, position);
      const marks = ((flags & SPAN_KIND) === SPAN.piece ? PIECE : 0) | (flags & ALL_CAPITALS ? CAPITALS : 0);
      pairs[used++] = terms.add(spelled, 0, spell(text, start, spans.end(span)));
      pairs[used++] = (position << POSITION_SHIFT) | marks | (start < leadEnd ? lead : rest);
      if ((flags & SPAN_KIND) === SPAN.word) position++;
    }
    this.used = used;
    this.position = Math.min(position + BLOCK_GAP, LAST_POSITION);
  }

  /** Notes the bookmarks of the text that is added next. */
  bookmark(places: number[], spans: Spans): void {
    let { position } = this;
    let span = 0;
    for (const place of places) {
      for (; span < spans.count && spans.start(span) < place; span++)
        if ((spans.flags(span) & SPAN_KIND) === SPAN.word) position++;
      this.bookmarks.push(position);
    }
  }

  private flagBookmarked(): void {
    const { pairs, used, bookmarks } = this;
    if (bookmarks.length * LEAST_POSITIONS_A_BOOKMARK > this.position) return;
    for (let at = 1, next = 0; at < used && next < bookmarks.length; at += 2) {
      const position = pairs[at] >> POSITION_SHIFT;
      while (next < bookmarks.length && bookmarks[next] + BOOKMARK_REACH.after <= position) next++;
      if (next < bookmarks.length && bookmarks[next] - BOOKMARK_REACH.before <= position) pairs[at] |= BOOKMARKED;
    }
  }

  byTerm(): Pick<Analysis, "terms" | "counts" | "occurrences"> {
    this.flagBookmarked();
    const { pairs, used, terms } = this;
    const counts = new Array<number>(terms.size).fill(0);
    for (let at = 0; at < used; at += 2) counts[pairs[at]]++;
    const next = counts.slice();
    for (let number = 0, start = 0; number < counts.length; start += counts[number++]) next[number] = start;
    const occurrences = new Array<number>(used / 2);
    for (let at = 0; at < used; at += 2) occurrences[next[pairs[at]]++] = pairs[at + 1];
    return { terms: terms.lines(), counts, occurrences };
  }
}

const occurrences = new Occurrences();
const spans = new Spans();

/** The path of an address as words, less the ending that names a file's type. */
function wordsInPath(url: string): string {
  const path = URL.parse(url)?.pathname ?? "";
  return percentDecode(path.replace(/(\/index)?\.[a-z]{2,5}$/i, ""));
}

/** Text below U+0300 is in composed form already, and asking ICU costs more than looking. */
const composed = (text: string) => (/[\u0300-\uffff]/.test(text) ? text.normalize() : text);

type PageText = Pick<ReadPage, "title" | "description" | "blocks"> & Partial<Pick<ReadPage, "links">>;

/** Everything that the index needs of a page's text. */
export function analysePage(url: string, page: PageText): Analysis {
  const passages = new Passages();
  const linkTexts = new Set<string>();
  for (const link of page.links ?? []) if (!link.inMenu && link.url !== url) linkTexts.add(link.text);

  const addUnshown = (written: string, field: number) => {
    const text = composed(written);
    occurrences.add(text, spans.read(text), throughout(field));
  };
  const addShown = (block: Block, layout?: Layout) => {
    const text = composed(block.text);
    spans.read(text);
    passages.startBlock(block, text, occurrences.position);
    if (block.bookmarks) occurrences.bookmark(block.bookmarks, spans);
    occurrences.add(text, spans, layout ?? layoutOf(block, text, spans, linkTexts), passages);
    passages.endBlock();
  };

  occurrences.clear();
  addUnshown(page.title, FIELD.title);
  addUnshown(wordsInPath(url), FIELD.url);
  if (page.description)
    addShown({ text: page.description, role: "body", level: 0, fragment: "" }, throughout(FIELD.description));
  const hasMainText = page.blocks.some(({ role }) => role !== "boilerplate");
  for (const block of page.blocks) {
    if (block.role === "boilerplate" && hasMainText) addUnshown(block.text, FIELD.boilerplate);
    else if (block.text) addShown(block);
  }
  return { ...occurrences.byTerm(), ...passages.finish() };
}
