import { MAX_WORDS, type PlannedWord } from "../query/plan.js";
import type { List } from "../query/vocabulary.js";
import type { Segment } from "../storage/segment.js";
import type { Merge } from "./matcher.js";

/** A shorter list is quicker to read than a table is. */
const WORTH_A_TABLE = { share: 1 / 32, leastPages: 256 };
/** By Zipf's law, about this many words divided by a share are on that share of the pages. */
const WORDS_BY_SHARE = 24;
const MOST_STEPS = 255;
/** How far the average length may move before a table is made again. That shifts no strength by a whole step. */
const DRIFT = 0.0125;
/** A page's strength is more than its steps less the one, and no more than its steps plus the other. */
export const DOUBT = { below: 2, above: 1 };
/** Past this share of all slots, it is quicker to read a word's lists whole than to look the changed pages up. */
const MOST_CHANGED = 1 / 8;
/** A table has room for this many times the slots. When that runs out, all are dropped. */
const ROOM = 1.05;

/** A table ends with a peak for each so many slots, which none of their steps is above. */
export const SLOTS_A_PEAK = 16;

interface Table {
  start: number;
  halfByLength: number;
  /** For each segment that it covers, where the word's lists lay in that. */
  listsIn: Map<number, string>;
  /** A word's lists are the same array until the index changes. */
  isLevelWith: WeakSet<List[]>;
}

export const stepOf = ({ scorer }: Merge): number => scorer.mostStrength / MOST_STEPS;

/** Audiences differ in their average length, and manners in their weights. */
const keyOf = ({ plan, filter }: Merge, { label }: PlannedWord) =>
  `${filter.audience}${plan.manner.prefersComplete ? "!" : "?"}${label}`;

/**
 * The postings of the common words that were lately searched for, each unpacked to a table with a byte for every slot.
 * That says in steps how well the page has the word, in its text, labels and anchors together, or is 0 if it lacks it.
 * A change of the index costs a table only the pages that it touches.
 */
export class Strengths {
  mostBytes = 0;
  steps = new Uint8Array(0);
  /** The same bytes, four at a time. */
  fours = new Int32Array(0);
  /** Where a table's peaks start in it, which is also for how many slots it has room. */
  peaksAt = 0;
  private tableBytes = 0;
  /** The one that was used last comes last. */
  private readonly tables = new Map<string, Table>();

  /** The less room there is, the more pages a word needs, so that the tables do not keep pushing each other out. */
  commonAmong(words: PlannedWord[], { table: { slots } }: Merge): PlannedWord[] {
    const share = Math.max(WORTH_A_TABLE.share, (WORDS_BY_SHARE * slots) / this.mostBytes);
    return words.filter(({ pages }) => pages >= Math.max(WORTH_A_TABLE.leastPages, share * slots));
  }

  /** Where a word's table starts in `steps`. It lasts for the search in hand, and making it uses up the tally. */
  tableOf(merge: Merge, word: PlannedWord): number {
    if (merge.table.slots > this.peaksAt) this.startAnew(merge.table.slots);
    const key = keyOf(merge, word);
    const table = this.tables.get(key) ?? this.blankTable();
    this.tables.delete(key);
    this.tables.set(key, table);
    const hasDrifted = Math.abs(table.halfByLength / merge.scorer.halfByLength - 1) > DRIFT;
    if (hasDrifted || !table.isLevelWith.has(word.lists)) this.bringLevel(table, merge, word, hasDrifted);
    return table.start;
  }

  private startAnew(slots: number): void {
    const peaks = 4 * Math.ceil((ROOM * slots) / (4 * SLOTS_A_PEAK));
    this.peaksAt = SLOTS_A_PEAK * peaks;
    this.tableBytes = this.peaksAt + peaks;
    const bytes = Math.max(MAX_WORDS * this.tableBytes, this.mostBytes);
    // The same memory where it will do, since a large new buffer brings on a full garbage collection.
    this.fours = bytes > this.steps.length ? new Int32Array(Math.ceil(bytes / 4)) : this.fours;
    this.steps = new Uint8Array(this.fours.buffer);
    this.tables.clear();
  }

  private blankTable(): Table {
    let start = this.tables.size * this.tableBytes;
    if (start + this.tableBytes > this.steps.length) {
      const [[key, oldest]] = this.tables;
      this.tables.delete(key);
      start = oldest.start;
    }
    return { start, halfByLength: 0, listsIn: new Map(), isLevelWith: new WeakSet() };
  }

  private bringLevel(table: Table, merge: Merge, word: PlannedWord, hasDrifted: boolean): void {
    const { tally, scorer } = merge;
    const segments = merge.table.catalog.segments.filter(({ kind }) => kind !== "ranks");
    const listsIn = new Map(segments.map((own) => [own.id, startsIn(own, word)]));
    const changed = segments.filter(({ id }) => table.listsIn.get(id) !== listsIn.get(id));
    const changedRows = changed.reduce((rows, { liveRows }) => rows + liveRows, 0);
    const isWhole = hasDrifted || changedRows > MOST_CHANGED * merge.table.slots;

    tally.clear();
    for (const { slots } of isWhole ? [] : changed) for (const slot of slots) if (slot >= 0) tally.admit(slot, 0);
    tally.addWord({ ...word, weight: 1 / stepOf(merge) }, scorer, isWhole);
    // Not before here, since reading a list may throw.
    const steps = this.steps.subarray(table.start, table.start + this.tableBytes);
    if (isWhole) steps.fill(0);
    copySteps(merge, steps, steps.subarray(this.peaksAt));
    if (isWhole) table.halfByLength = scorer.halfByLength;
    table.listsIn = listsIn;
    table.isLevelWith.add(word.lists);
  }
}

const startsIn = (own: Segment, { lists }: PlannedWord) =>
  lists.flatMap(({ segment, start }) => (segment === own ? start : [])).join();

function copySteps({ tally }: Merge, steps: Uint8Array, peaks: Uint8Array): void {
  for (let at = 0; at < tally.size; at++) {
    const slot = tally.candidates[at];
    steps[slot] = tally.maskOf(slot) === 0 ? 0 : Math.min(MOST_STEPS, (tally.sumOf(slot) | 0) + 1);
    const peak = (slot / SLOTS_A_PEAK) | 0;
    peaks[peak] = Math.max(peaks[peak], steps[slot]);
  }
}
