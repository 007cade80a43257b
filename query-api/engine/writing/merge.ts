import { ByteReader } from "../storage/bytes.js";
import { compare, DictionaryCursor } from "../storage/dictionary.js";
import { END, type Extent, PostingsCursor } from "../storage/postings.js";
import { PAGE_ROW, ROW_WIDTH, type Segment } from "../storage/segment.js";
import { Scanner } from "./scanner.js";
import type { SegmentWriter } from "./segment-writer.js";

/** A merge offers to pause after about this many bytes of postings. */
const STEP = 16_384;
/** What a key costs, in such bytes. */
const KEY_WORK = 32;

const reader = new ByteReader();

/** One of the segments that are being merged. */
class Source {
  readonly keys: DictionaryCursor;
  private readonly data: Scanner;
  private readonly sketches: Scanner;
  /** For each of its rows, the row in the merged segment, or -1. */
  private readonly newRows: Int32Array;
  /** Whether every row was live, so that its positions can be copied at once. */
  private isWhole = true;
  /** Its part of the list in hand, and the new number of each of that part's forms. */
  private readonly list: Extent = { start: 0, skips: 0, postingsBytes: 0, positionsBytes: 0 };
  private readonly newForms: number[] = [];
  private forms = 0;

  constructor(private readonly segment: Segment) {
    this.keys = new DictionaryCursor(segment.dictionary, new Scanner(segment.file)).moveTo(0);
    this.data = new Scanner(segment.file);
    this.sketches = new Scanner(segment.file);
    this.newRows = new Int32Array(segment.slots.length).fill(-1);
  }

  *copyRows(merged: SegmentWriter): Generator<void> {
    const { segment, newRows } = this;
    const table = segment.readRows();
    merged.symbols.bytes(segment.readSymbols());
    for (let row = 0, storedAt = 0; row < newRows.length; row++) {
      const values = table.subarray(row * ROW_WIDTH, (row + 1) * ROW_WIDTH);
      const storedBytes = segment.kind === "pages" ? values[PAGE_ROW.storedBytes] | 0 : 0;
      if (segment.slots[row] >= 0) {
        if (segment.kind === "pages") {
          values[PAGE_ROW.profile] = merged.profileNumber(segment.profiles[values[PAGE_ROW.profile]]);
          const { buffer, at } = this.data.open(storedAt, storedBytes, reader);
          merged.file.write(buffer, at, at + storedBytes);
        }
        newRows[row] = merged.addRow(values);
      } else this.isWhole = false;
      storedAt += storedBytes;
      if (row % 64 === 0) yield;
    }
  }

  addFormTo(merged: SegmentWriter): number {
    const { key, ordinal } = this.keys;
    return merged.addForm(key.buffer, 0, key.length, this.segment.dictionary.sketchAt(ordinal, this.sketches));
  }

  passKey(newForm: number): void {
    const { keys, list } = this;
    this.newForms[this.forms++] = newForm;
    list.start = keys.start;
    list.skips = keys.skips;
    list.postingsBytes = keys.postingsBytes;
    list.positionsBytes = keys.positionsBytes;
    keys.next();
  }

  /** Of the keys that it has passed. Returns how many bytes that was. */
  copyPostings(merged: SegmentWriter): number {
    if (this.forms === 0) return 0;
    const { list, newRows, newForms, isWhole } = this;
    const { buffer, at } = this.data.open(list.start, list.postingsBytes + list.positionsBytes, reader);
    let positionsAt = at + list.postingsBytes;
    if (isWhole) merged.positions.bytes(buffer, positionsAt, positionsAt + list.positionsBytes);
    for (const cursor = new PostingsCursor(this.data, list); cursor.next() !== END; ) {
      const length = cursor.positionsBytes;
      const row = newRows[cursor.row];
      if (row >= 0) merged.addPosting(row, newForms[cursor.form], cursor.text, cursor.label, length);
      if (row >= 0 && !isWhole) merged.positions.bytes(buffer, positionsAt, positionsAt + length);
      positionsAt += length;
    }
    this.forms = 0;
    return list.postingsBytes;
  }
}

const order = ({ keys: { key } }: Source, other: Source) => compare(key.buffer, 0, key.length, other.keys.key);

/** The sources that have keys left, with the lowest next key last. */
class Queue {
  private readonly sources: Source[] = [];

  add(source: Source): void {
    if (source.keys.ended) return;
    const { sources } = this;
    let low = 0;
    for (let high = sources.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (order(sources[middle], source) >= 0) low = middle + 1;
      else high = middle;
    }
    for (let at = sources.length; at > low; at--) sources[at] = sources[at - 1];
    sources[low] = source;
  }

  /** Moves the sources whose next key is the lowest to `holders`, and returns how many they are. */
  takeLowest(holders: Source[]): number {
    const { sources } = this;
    let count = 0;
    while (sources.length > 0 && (count === 0 || order(sources[sources.length - 1], holders[0]) === 0))
      holders[count++] = sources.pop() as Source;
    return count;
  }
}

/** Merges the lowest keys that are left, and returns whether there are more. */
function mergeSomeKeys(sources: Source[], queue: Queue, merged: SegmentWriter): boolean {
  const holders: Source[] = [];
  for (let work = 0; work < STEP; work += KEY_WORK) {
    const count = queue.takeLowest(holders);
    if (count === 0 || !merged.takes(holders[0].keys.key.buffer, 0)) {
      for (const source of sources) work += source.copyPostings(merged);
      merged.endList();
    }
    if (count === 0) return false;
    // A form's last page is lost only after the form has its number, so it is the next merge that drops it.
    let form = -1;
    for (let at = 0; at < count && form < 0; at++) if (holders[at].keys.pages > 0) form = holders[at].addFormTo(merged);
    for (let at = 0; at < count; at++) {
      holders[at].passKey(form);
      queue.add(holders[at]);
    }
  }
  return true;
}

/** Copies the live rows of some segments into one, in small steps. A row replaced meanwhile loses by its stamp. */
export function* merge(segments: Segment[], merged: SegmentWriter): Generator<void> {
  const sources = segments.map((segment) => new Source(segment));
  for (const source of sources) yield* source.copyRows(merged);
  const queue = new Queue();
  for (const source of sources) queue.add(source);
  while (mergeSomeKeys(sources, queue, merged)) yield;
  merged.finish();
}
