import { join } from "node:path";
import { Dictionary, type DictionaryLayout } from "./dictionary.js";
import type { PageCache } from "./page-cache.js";
import { PagedFile } from "./paged-file.js";
import { END, type Extent, PostingsCursor } from "./postings.js";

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

export interface Footer {
  kind: Kind;
  rows: number;
  rowsAt: number;
  symbolsAt: number;
  symbolsBytes: number;
  dictionary: DictionaryLayout;
  /** Each as JSON, which is also its identity. */
  profiles: string[];
}

export const segmentPath = (folder: string, id: number): string => join(folder, `${id}.segment`);

/** An immutable file: stored pages, postings, dictionary, symbols, rows, footer. */
export class Segment {
  readonly kind: Kind;
  readonly file: PagedFile;
  readonly dictionary: Dictionary;
  /** For each row its slot, or -1 where a newer row has replaced it. The catalog keeps this and `liveRows`. */
  readonly slots: Int32Array;
  liveRows = 0;
  readonly profiles: string[];
  private readonly footer: Footer;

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
      this.footer = footer;
      this.dictionary = new Dictionary(file, footer.dictionary);
      this.slots = new Int32Array(footer.rows).fill(-1);
    } catch (error) {
      file.close();
      throw error;
    }
  }

  /** All rows, one after the other. */
  readRows(): Float64Array {
    const { buffer, byteOffset } = this.file.readOnce(this.footer.rowsAt, 8 * ROW_WIDTH * this.slots.length);
    return new Float64Array(buffer, byteOffset, ROW_WIDTH * this.slots.length);
  }

  readSymbols(): Buffer {
    const { symbolsAt, symbolsBytes } = this.footer;
    return this.file.readOnce(symbolsAt, symbolsBytes);
  }

  cursor(extent: Extent): PostingsCursor {
    return new PostingsCursor(this.file, extent);
  }

  rowsOf(extent: Extent): number[] {
    const rows: number[] = [];
    const cursor = this.cursor(extent);
    while (cursor.next() !== END) rows.push(cursor.row);
    return rows;
  }
}
