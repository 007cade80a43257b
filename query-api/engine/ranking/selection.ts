import type { Shelf } from "../storage/catalog.js";
import type { Segment } from "../storage/segment.js";

const rising = (a: number, b: number) => a - b;

/** Some pages' rows in each segment of a shelf, sorted so that postings can be merged with them by skipping. */
export function rowsBySegment(shelf: Shelf, slots: ArrayLike<number>, count = slots.length): Map<Segment, number[]> {
  const rows = new Map<Segment, number[]>();
  for (let at = 0; at < count; at++) {
    const segment = shelf.segmentOf(slots[at]);
    if (!segment) continue;
    const own = rows.get(segment);
    if (own) own.push(shelf.rowOf(slots[at]));
    else rows.set(segment, [shelf.rowOf(slots[at])]);
  }
  for (const own of rows.values()) own.sort(rising);
  return rows;
}
