import { DictionaryCursor, type Entry } from "../storage/dictionary.js";
import { END } from "../storage/postings.js";
import { PAGE_ROW, ROW_WIDTH, type Segment, type SegmentWriter } from "../storage/segment.js";

/** A merge offers to pause after about this many postings or rows. */
const STEP = 2048;

interface Source {
  segment: Segment;
  /** For each of its rows, the row in the merged segment, or -1. */
  newRows: Int32Array;
  keys: DictionaryCursor;
  entry?: Entry;
}

function* copyRows({ segment, newRows }: Source, merged: SegmentWriter): Generator<void> {
  const table = segment.readRows();
  let storedAt = 0;
  for (let row = 0; row < newRows.length; row++) {
    const values = table.subarray(row * ROW_WIDTH, (row + 1) * ROW_WIDTH);
    const storedBytes = segment.kind === "pages" ? values[PAGE_ROW.storedBytes] : 0;
    if (segment.slots[row] >= 0) {
      if (segment.kind === "pages") {
        values[PAGE_ROW.profile] = merged.profileNumber(segment.profiles[values[PAGE_ROW.profile]]);
        const { buffer, at } = segment.file.open(storedAt, storedBytes);
        merged.file.write(buffer, at, at + storedBytes);
      }
      newRows[row] = merged.addRow(values);
    }
    storedAt += storedBytes;
    if (row % 64 === 0) yield;
  }
}

function copyPostings({ segment, newRows }: Source, entry: Entry, merged: SegmentWriter): void {
  const cursor = segment.cursor(entry);
  for (let row = cursor.next(); row !== END; row = cursor.next()) {
    if (newRows[row] >= 0) merged.postings.copy(cursor, newRows[row]);
  }
}

const entryOf = (keys: DictionaryCursor) => (keys.ended ? undefined : keys.entry());

/** Copies the live rows of some segments into one, in small steps. A row replaced meanwhile loses by its stamp. */
export function* merge(segments: Segment[], merged: SegmentWriter): Generator<void> {
  const sources = segments.map((segment): Source => {
    const keys = new DictionaryCursor().moveTo(segment.dictionary, 0);
    return { segment, newRows: new Int32Array(segment.slots.length).fill(-1), keys, entry: entryOf(keys) };
  });
  for (const source of sources) yield* copyRows(source, merged);

  for (let work = 0; ; ) {
    let key: string | undefined;
    for (const { entry } of sources) if (entry && (key === undefined || entry.key < key)) key = entry.key;
    if (key === undefined) break;
    for (const source of sources) {
      if (source.entry?.key !== key) continue;
      copyPostings(source, source.entry, merged);
      work += source.entry.rows + 8;
      source.keys.next();
      source.entry = entryOf(source.keys);
    }
    merged.endKey(key);
    if (work >= STEP) {
      work = 0;
      yield;
    }
  }
  merged.finish();
}
