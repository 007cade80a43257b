import {
  type Analysis,
  BOOKMARKED,
  CAPITALS,
  FLAGS_MASK,
  MOST_BYTES_AN_OCCURRENCE,
  PIECE,
  POSITION_SHIFT,
} from "../../schemas/records/tokens.js";
import type { Layout } from "./fields.js";
import type { Passages } from "./passages.js";
import { TermTable } from "./term-table.js";
import { spell, spelled } from "./terms.js";
import { ALL_CAPITALS, SPAN, SPAN_KIND, STARTS_TOKEN, spans } from "./tokens.js";

/** Positions left empty between blocks, so that no phrase runs from one into the next. */
const BLOCK_GAP = 4;
/** An occurrence must fit in a small integer. */
const LAST_POSITION = 2 ** (30 - POSITION_SHIFT) - 2 ** 16;
/** How many positions around a bookmark it speaks for. */
const BOOKMARK_REACH = { before: 10, after: 24 };
/** A page with more bookmarks for its length has them on everything, and so singles nothing out. */
const LEAST_POSITIONS_A_BOOKMARK = 12;

/** A page's terms as they come, in a flat list that is sorted by term at the end. It serves page after page. */
export class Occurrences {
  position = 0;
  private readonly terms = new TermTable();
  /** Pairs of a term's number and `position << POSITION_SHIFT | flags`. */
  private pairs = new Int32Array(2 ** 16);
  private sorted = new Int32Array(2 ** 15);
  private used = 0;
  private readonly bookmarks: number[] = [];

  clear(): void {
    this.bookmarks.length = 0;
    this.terms.clear();
    this.position = this.used = 0;
  }

  /** Adds the text that `spans` has just read. Its bookmarks are places in it, in rising order. */
  add({ lead, leadEnd, rest }: Layout, passages?: Passages, bookmarks: readonly number[] = []): void {
    const { count } = spans;
    if (this.used + 2 * count > this.pairs.length) {
      const full = this.pairs;
      this.pairs = new Int32Array(2 * this.used + 4 * count);
      this.pairs.set(full);
      this.sorted = new Int32Array(this.pairs.length / 2);
    }
    const { pairs, terms } = this;
    let { position, used } = this;
    let bookmark = 0;
    for (let span = 0; span < count && position < LAST_POSITION; span++) {
      const start = spans.start(span);
      const flags = spans.flags(span);
      for (; bookmark < bookmarks.length && bookmarks[bookmark] <= start; bookmark++) this.bookmarks.push(position);
      if (flags & STARTS_TOKEN) passages?.reach(start, position);
      const marks = ((flags & SPAN_KIND) === SPAN.piece ? PIECE : 0) | (flags & ALL_CAPITALS ? CAPITALS : 0);
      pairs[used++] = terms.add(spelled, 0, spell(start, spans.end(span)));
      pairs[used++] = (position << POSITION_SHIFT) | marks | (start < leadEnd ? lead : rest);
      if ((flags & SPAN_KIND) === SPAN.word) position++;
    }
    for (; bookmark < bookmarks.length; bookmark++) this.bookmarks.push(position);
    this.used = used;
    this.position = Math.min(position + BLOCK_GAP, LAST_POSITION);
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
    const { pairs, sorted, used, terms } = this;
    const counts = new Array<number>(terms.size).fill(0);
    for (let at = 0; at < used; at += 2) counts[pairs[at]]++;
    const next = counts.slice();
    for (let number = 0, start = 0; number < counts.length; start += counts[number++]) next[number] = start;
    for (let at = 0; at < used; at += 2) sorted[next[pairs[at]]++] = pairs[at + 1];
    return { terms: terms.lines(), counts, occurrences: this.encode(counts) };
  }

  /** The pairs are done with, so their memory takes the bytes. */
  private encode(counts: number[]): Buffer {
    const { sorted } = this;
    const bytes = new Uint8Array(this.pairs.buffer, 0, (MOST_BYTES_AN_OCCURRENCE * this.used) / 2);
    let length = 0;
    for (let term = 0, at = 0; term < counts.length; term++) {
      for (let end = at + counts[term], previous = 0; at < end; at++) {
        const position = sorted[at] >> POSITION_SHIFT;
        const flags = sorted[at] & FLAGS_MASK;
        const hasFlags = (flags + FLAGS_MASK) >> POSITION_SHIFT;
        let step = ((position - previous) << 1) | hasFlags;
        for (; step > 127; step >>= 7) bytes[length++] = step | 128;
        bytes[length] = step;
        bytes[length + 1] = flags;
        length += 1 + hasFlags;
        previous = position;
      }
    }
    return Buffer.from(bytes.subarray(0, length));
  }
}
