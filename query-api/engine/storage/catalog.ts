import { withRoom } from "./bytes.js";
import { isMissing } from "./manifest.js";
import type { PageCache } from "./page-cache.js";
import { CorruptIndex } from "./paged-file.js";
import { type Kind, ROW, ROW_WIDTH, Segment } from "./segment.js";

/** The segments of one kind, and which of their rows is the live one for each slot. */
export class Shelf {
  readonly segments = new Map<number, Segment>();
  private owners = new Int32Array(0);
  private rows = new Int32Array(0);
  private stamps = new Uint32Array(0);

  segmentOf(slot: number): Segment | undefined {
    return slot < this.owners.length ? this.segments.get(this.owners[slot]) : undefined;
  }

  rowOf(slot: number): number {
    return this.rows[slot];
  }

  /** Lets each of a segment's rows replace an older one, in whatever order segments are added. */
  add(segment: Segment, table: Float64Array): void {
    this.segments.set(segment.id, segment);
    for (let row = 0; row < segment.slots.length; row++) {
      const slot = table[row * ROW_WIDTH + ROW.slot];
      const stamp = table[row * ROW_WIDTH + ROW.stamp];
      if (slot >= this.owners.length) {
        this.owners = withRoom(this.owners, slot + 1);
        this.rows = withRoom(this.rows, slot + 1);
        this.stamps = withRoom(this.stamps, slot + 1);
      }
      if (stamp < this.stamps[slot]) continue;
      const replaced = this.segmentOf(slot);
      if (replaced) {
        replaced.slots[this.rows[slot]] = -1;
        replaced.liveRows--;
      }
      segment.slots[row] = slot;
      segment.liveRows++;
      this.owners[slot] = segment.id;
      this.rows[slot] = row;
      this.stamps[slot] = stamp;
    }
  }
}

/** A segment with its rows, read and checked but not yet in a catalog. */
export interface Opened {
  segment: Segment;
  table: Float64Array;
  /** What it adds to the codebook. */
  symbols: Buffer;
}

/**
 * The open segments. There are no tombstone files: the writer and every searcher work out the same live rows from the
 * segments alone.
 */
export class Catalog {
  readonly shelves: Record<Kind, Shelf> = { pages: new Shelf(), anchors: new Shelf(), ranks: new Shelf() };

  constructor(
    private readonly folder: string,
    private readonly cache: PageCache,
  ) {}

  get segments(): Segment[] {
    return Object.values(this.shelves).flatMap((shelf) => [...shelf.segments.values()]);
  }

  /** Opens those of `ids` that are not open yet: all of them or, if it throws, none. */
  open(ids: number[]): Opened[] {
    const known = new Set(this.segments.map(({ id }) => id));
    const segments: Segment[] = [];
    try {
      for (const id of ids) if (!known.has(id)) segments.push(new Segment(this.folder, id, this.cache));
      return segments.map((segment) => ({ segment, table: segment.readRows(), symbols: segment.readSymbols() }));
    } catch (error) {
      for (const { file } of segments) file.close();
      throw isMissing(error) ? new CorruptIndex(`A file of the index in ${this.folder} is missing.`) : error;
    }
  }

  add({ segment, table }: Opened): void {
    this.shelves[segment.kind].add(segment, table);
  }

  keepOnly(ids: number[]): void {
    for (const segment of this.segments) {
      if (ids.includes(segment.id)) continue;
      this.shelves[segment.kind].segments.delete(segment.id);
      segment.file.close();
    }
  }
}
