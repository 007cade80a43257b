import type { List } from "../query/vocabulary.js";
import type { Catalog, Shelf } from "../storage/catalog.js";
import { END, type PostingsCursor } from "../storage/postings.js";
import type { Kind, Segment } from "../storage/segment.js";

/** Some pages' rows in each segment of a shelf, sorted so that postings can be merged with them by skipping. */
export function rowsBySegment(shelf: Shelf, slots: ArrayLike<number>): Map<Segment, Int32Array> {
  const rows = new Map<Segment, number[]>();
  for (let at = 0; at < slots.length; at++) {
    const segment = shelf.segmentOf(slots[at]);
    if (!segment) continue;
    const own = rows.get(segment);
    if (own) own.push(shelf.rowOf(slots[at]));
    else rows.set(segment, [shelf.rowOf(slots[at])]);
  }
  const sorted = new Map<Segment, Int32Array>();
  for (const [segment, own] of rows) sorted.set(segment, new Int32Array(own).sort());
  return sorted;
}

/** Some pages, to be looked up in long lists. */
export class Selection {
  private readonly rows: Partial<Record<Kind, Map<Segment, Int32Array>>> = {};

  constructor(
    private readonly catalog: Catalog,
    private readonly slots: ArrayLike<number>,
  ) {}

  /** Calls `visit` for each posting of these pages in a list. */
  merge({ segment, entry }: List, visit: (slot: number, posting: PostingsCursor) => void): void {
    this.rows[segment.kind] ??= rowsBySegment(this.catalog.shelves[segment.kind], this.slots);
    const rows = this.rows[segment.kind]?.get(segment);
    if (!rows) return;
    const cursor = segment.cursor(entry);
    for (let at = 0; at < rows.length && cursor.row !== END; at++) {
      if (cursor.seek(rows[at]) === rows[at]) visit(segment.slots[cursor.row], cursor);
    }
  }
}
