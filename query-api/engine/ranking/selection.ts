import type { List } from "../query/vocabulary.js";
import type { Catalog } from "../storage/catalog.js";
import { END, type PostingsCursor } from "../storage/postings.js";
import type { Kind, Segment } from "../storage/segment.js";

/** Some pages, sorted by row within each segment so that postings can be merged with them by skipping. */
export class Selection {
  private readonly rows: Partial<Record<Kind, Map<Segment, Int32Array>>> = {};

  constructor(
    private readonly catalog: Catalog,
    private readonly slots: Iterable<number>,
  ) {}

  private rowsIn(kind: Kind): Map<Segment, Int32Array> {
    const shelf = this.catalog.shelves[kind];
    const rows = new Map<Segment, number[]>();
    for (const slot of this.slots) {
      const segment = shelf.segmentOf(slot);
      if (!segment) continue;
      const own = rows.get(segment);
      if (own) own.push(shelf.rowOf(slot));
      else rows.set(segment, [shelf.rowOf(slot)]);
    }
    const sorted = new Map<Segment, Int32Array>();
    for (const [segment, own] of rows) sorted.set(segment, new Int32Array(own).sort());
    return sorted;
  }

  /** Calls `visit` for each posting of these pages in a list. */
  merge({ segment, entry }: List, visit: (slot: number, posting: PostingsCursor) => void): void {
    this.rows[segment.kind] ??= this.rowsIn(segment.kind);
    const rows = this.rows[segment.kind]?.get(segment);
    if (!rows) return;
    const cursor = segment.cursor(entry);
    for (let at = 0; at < rows.length && cursor.row !== END; at++) {
      if (cursor.seek(rows[at]) === rows[at]) visit(segment.slots[cursor.row], cursor);
    }
  }
}
