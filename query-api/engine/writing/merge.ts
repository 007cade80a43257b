import { ByteReader } from "../storage/bytes.js";
import { DictionaryCursor } from "../storage/dictionary.js";
import { Scanner } from "../storage/paged-file.js";
import { blockRows, PostingsCursor } from "../storage/postings.js";
import { PAGE_ROW, ROW_WIDTH, type Segment, type SegmentWriter } from "../storage/segment.js";

/** A merge offers to pause after about this many postings or rows. */
const STEP = 4096;

interface Source {
  segment: Segment;
  scanner: Scanner;
  /** For each of its rows, the row in the merged segment, or -1. */
  newRows: Int32Array;
  /** Whether every row was live, so that its positions can be copied at once. */
  isWhole: boolean;
  keys: DictionaryCursor;
}

function* copyRows(source: Source, merged: SegmentWriter): Generator<void> {
  const { segment, scanner, newRows } = source;
  const table = segment.readRows();
  let storedAt = 0;
  for (let row = 0; row < newRows.length; row++) {
    const values = table.subarray(row * ROW_WIDTH, (row + 1) * ROW_WIDTH);
    const storedBytes = segment.kind === "pages" ? values[PAGE_ROW.storedBytes] : 0;
    if (segment.slots[row] >= 0) {
      if (segment.kind === "pages") {
        values[PAGE_ROW.profile] = merged.profileNumber(segment.profiles[values[PAGE_ROW.profile]]);
        const { buffer, at } = scanner.open(storedAt, storedBytes);
        merged.file.write(buffer, at, at + storedBytes);
      }
      newRows[row] = merged.addRow(values);
    } else source.isWhole = false;
    storedAt += storedBytes;
    if (row % 64 === 0) yield;
  }
}

const reader = new ByteReader();

function copyPostings({ scanner, newRows, keys, isWhole }: Source, { postings }: SegmentWriter): void {
  const { buffer, at } = scanner.open(keys.start, keys.postingsBytes + keys.positionsBytes, reader);
  const positionsAt = at + keys.postingsBytes;
  if (isWhole) postings.positions.bytes(buffer, positionsAt, positionsAt + keys.positionsBytes);
  const cursor = new PostingsCursor(scanner, keys);
  for (let count = cursor.nextBlock(); count > 0; count = cursor.nextBlock()) {
    for (let place = 0; place < count; place++) {
      const row = newRows[blockRows[place]];
      if (row < 0) continue;
      const length = cursor.positionsBytes(place);
      postings.add(row, cursor.text(place), cursor.label(place), length);
      if (isWhole) continue;
      const start = positionsAt + cursor.positionsAt(place);
      postings.positions.bytes(buffer, start, start + length);
    }
  }
}

/** Merges the lowest keys that are left, and returns whether there are more. */
function mergeSomeKeys(sources: Source[], merged: SegmentWriter): boolean {
  const holders: Source[] = [];
  for (let work = 0; work < STEP; ) {
    let count = 0;
    for (const source of sources) {
      if (source.keys.ended) continue;
      const order = count === 0 ? 0 : source.keys.compareTo(holders[0].keys);
      if (order < 0) count = 0;
      if (order <= 0) holders[count++] = source;
    }
    if (count === 0) return false;
    for (let at = 0; at < count; at++) {
      copyPostings(holders[at], merged);
      work += holders[at].keys.rows + 8;
    }
    const { keys } = holders[0];
    merged.endKey(keys.key.buffer, 0, keys.key.length, keys.sketch());
    for (let at = 0; at < count; at++) holders[at].keys.next();
  }
  return true;
}

/** Copies the live rows of some segments into one, in small steps. A row replaced meanwhile loses by its stamp. */
export function* merge(segments: Segment[], merged: SegmentWriter): Generator<void> {
  const sources = segments.map(
    (segment): Source => ({
      segment,
      scanner: new Scanner(segment.file),
      newRows: new Int32Array(segment.slots.length).fill(-1),
      isWhole: true,
      keys: new DictionaryCursor().moveTo(segment.dictionary, 0),
    }),
  );
  for (const source of sources) yield* copyRows(source, merged);
  while (mergeSomeKeys(sources, merged)) yield;
  merged.finish();
}
