import { join } from "node:path";
import { ByteWriter } from "./bytes.js";
import { Dictionary, type DictionaryLayout, DictionaryWriter, type Extent } from "./dictionary.js";
import { type PageCache, PagedFile, PagedFileWriter } from "./paged-file.js";
import { blockRows, PostingsCursor, PostingsWriter } from "./postings.js";

/** Each kind of record has segments of its own, so a new rank or anchor rewrites nothing of its page. */
export const KINDS = ["pages", "anchors", "ranks"] as const;
export type Kind = (typeof KINDS)[number];

/**
 * A row is one record as numbers. Its slot is the number that its URL has in this index, the same in all three kinds.
 * Its stamp is the number of the segment that first held it: of two rows for one slot, the later stamp is the live one.
 */
export const ROW = { slot: 0, stamp: 1, version: 2, idHigh: 3, idLow: 4 } as const;
export const PAGE_ROW = { profile: 5, length: 6, publishedAt: 7, storedBytes: 8 } as const;
export const RANK_ROW = { authority: 5, trust: 6, spam: 7, duplicate: 8 } as const;
export const ROW_WIDTH = 9;

/** What many pages have in common. It is stored once a segment, and a filter is tested once for all of them. */
export interface Profile {
  host: string;
  language: string;
  country: string;
  fileType: string;
  slowness: number;
  restricted: boolean;
  removed: boolean;
}

interface Footer {
  kind: Kind;
  rows: number;
  rowsAt: number;
  dictionary: DictionaryLayout;
  /** Each as JSON, which is also its identity. */
  profiles: string[];
}

export const segmentPath = (folder: string, id: number): string => join(folder, `${id}.segment`);

/** An immutable file: stored pages, postings, dictionary, rows, footer. */
export class Segment {
  readonly kind: Kind;
  readonly file: PagedFile;
  readonly dictionary: Dictionary;
  /** For each row its slot, or -1 where a newer row has replaced it. The catalog keeps this and `liveRows`. */
  readonly slots: Int32Array;
  liveRows = 0;
  readonly profiles: string[];
  private readonly rowsAt: number;

  constructor(
    folder: string,
    readonly id: number,
    cache: PageCache,
  ) {
    const file = new PagedFile(segmentPath(folder, id), cache);
    try {
      const footerBytes = file.readOnce(file.length - 4, 4).readUInt32LE();
      const footer: Footer = JSON.parse(file.readOnce(file.length - 4 - footerBytes, footerBytes).toString());
      this.file = file;
      this.kind = footer.kind;
      this.profiles = footer.profiles;
      this.rowsAt = footer.rowsAt;
      this.dictionary = new Dictionary(file, footer.dictionary);
      this.slots = new Int32Array(footer.rows).fill(-1);
    } catch (error) {
      file.close();
      throw error;
    }
  }

  /** All rows, one after the other. */
  readRows(): Float64Array {
    const { buffer, byteOffset } = this.file.readOnce(this.rowsAt, 8 * ROW_WIDTH * this.slots.length);
    return new Float64Array(buffer, byteOffset, ROW_WIDTH * this.slots.length);
  }

  cursor(extent: Extent): PostingsCursor {
    return new PostingsCursor(this.file, extent);
  }

  rowsOf(extent: Extent): number[] {
    const rows: number[] = [];
    const cursor = this.cursor(extent);
    for (let count = cursor.nextBlock(); count > 0; count = cursor.nextBlock())
      rows.push(...blockRows.subarray(0, count));
    return rows;
  }
}

/** Takes stored pages first, in the order of their rows, and then keys in rising order. */
export class SegmentWriter {
  readonly file: PagedFileWriter;
  readonly postings = new PostingsWriter();
  private readonly dictionary = new DictionaryWriter();
  private readonly rows: number[] = [];
  private readonly profiles = new Map<string, number>();

  constructor(
    folder: string,
    readonly id: number,
    private readonly kind: Kind,
  ) {
    this.file = new PagedFileWriter(segmentPath(folder, id));
  }

  profileNumber(json: string): number {
    if (!this.profiles.has(json)) this.profiles.set(json, this.profiles.size);
    return this.profiles.get(json) as number;
  }

  /** Returns the row's number. */
  addRow(values: ArrayLike<number>): number {
    for (let column = 0; column < ROW_WIDTH; column++) this.rows.push(values[column] ?? 0);
    return this.rows.length / ROW_WIDTH - 1;
  }

  /** Files what was added to `postings` under a key. */
  endKey(key: Uint8Array, start: number, end: number, sketch: number): void {
    if (this.postings.rows > 0) this.dictionary.add(key, start, end, sketch, this.postings.flush(this.file));
  }

  finish(): void {
    const { file, kind, rows } = this;
    const dictionary = this.dictionary.finish(file);
    file.align();
    const profiles = [...this.profiles.keys()];
    const footer: Footer = { kind, rows: rows.length / ROW_WIDTH, rowsAt: file.length, dictionary, profiles };
    file.write(new Uint8Array(new Float64Array(rows).buffer));
    const tail = new ByteWriter();
    tail.bytes(Buffer.from(JSON.stringify(footer)));
    tail.uint32(tail.length);
    file.write(tail.view());
    file.finish();
  }
}
