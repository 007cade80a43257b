import { type ByteReader, SLACK, viewOf, withRoom } from "./bytes.js";

export const PAGE_BITS = 11;
export const PAGE_BYTES = 1 << PAGE_BITS;
export const pagesFor = (bytes: number): number => Math.ceil(bytes / PAGE_BYTES);

/** Places must stay below 2^31. */
const MOST_FRAMES = pagesFor(2000 << 20);
const USED_AGAIN = 1;
/** Past the frames, for ranges that are pieced together from several. */
const MARGIN_BYTES = 2 << 20;

/**
 * Holds the pages of all files in one buffer, where finding a page costs the processor a single look-up.
 * A clock hand drops the pages that were not used since it last came by, but none that this turn has used.
 */
export class PageCache {
  bytes = Buffer.alloc(0);
  words = viewOf(this.bytes);
  private frames = 0;
  /** By frame: the turn that last used it, and which page of which file's table it holds. */
  private stamps = new Int32Array(0);
  private pages = new Int32Array(0);
  private readonly tables: (Int32Array | undefined)[] = [];
  private hand = 0;
  private turn = 2;
  private fullAt = 0;
  private marginUsed = 0;

  constructor(bytes: number) {
    this.growTo(bytes);
  }

  /** Only between turns. Growing copies the cache, so it waits until it is worth a quarter more. */
  growTo(bytes: number): void {
    const frames = Math.min(MOST_FRAMES, pagesFor(bytes));
    if (frames <= 1.25 * this.frames) return;
    const larger = Buffer.allocUnsafeSlow(frames * PAGE_BYTES + MARGIN_BYTES);
    this.bytes.copy(larger, 0, 0, this.tables.length * PAGE_BYTES);
    this.bytes = larger;
    this.words = viewOf(larger);
    this.stamps = withRoom(this.stamps, frames);
    this.pages = withRoom(this.pages, frames);
    this.hand = this.tables.length;
    this.frames = frames;
  }

  /** Ends the life of every range that is open. */
  nextTurn(): void {
    this.turn = (this.turn + 2) & 0x3fffffff || 2;
    this.marginUsed = 0;
  }

  /** Points a reader at room that is its own for this turn. */
  borrow(length: number, reader: ByteReader): ByteReader {
    const at = this.frames * PAGE_BYTES + this.marginUsed;
    if (at + length + SLACK > this.bytes.length) return reader.point(Buffer.allocUnsafe(length + SLACK));
    this.marginUsed += length;
    return reader.point(this.bytes, at, this.words);
  }

  /** Gives the frame's place in `bytes`. */
  use(frame: number): number {
    this.stamps[frame] = this.turn | USED_AGAIN;
    return frame << PAGE_BITS;
  }

  /** A frame that holds nothing, or -1 if this turn has used them all. */
  vacate(): number {
    const { stamps, tables, turn } = this;
    for (let steps = this.fullAt === turn ? 0 : 2 * this.frames; steps > 0; steps--) {
      const frame = this.hand < this.frames ? this.hand : 0;
      this.hand = frame + 1;
      const stamp = stamps[frame];
      stamps[frame] = stamp & ~USED_AGAIN;
      if (stamp & USED_AGAIN || stamp === turn) continue;
      while (tables.length <= frame) tables.push(undefined);
      const table = tables[frame];
      if (table) table[this.pages[frame]] = 0;
      tables[frame] = undefined;
      return frame;
    }
    this.fullAt = turn;
    return -1;
  }

  /** Enters a frame in a file's table of pages, and gives its place. */
  assign(frame: number, table: Int32Array, page: number): number {
    this.tables[frame] = table;
    this.pages[frame] = page;
    this.stamps[frame] = this.turn;
    table[page] = frame + 1;
    return frame << PAGE_BITS;
  }
}
