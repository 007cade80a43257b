import { sql } from "../../platform/clickhouse/sql.js";
import { IdTable } from "../../platform/id-table.js";
import { LINK_IN_MENU, LINK_NOFOLLOW, MIN_HASHES, PARITY_INTS, type PageLinks } from "../../schemas/records/graph.js";
import { pageLinksTable } from "../../schemas/tables.js";
import { TermTable } from "../../text/analysis/term-table.js";
import { IntList } from "./int-list.js";
import type { Pace } from "./pace.js";
import type { RowReader } from "./row-reader.js";
import { eachRow, isFew, NARROW, type Tables } from "./tables.js";

export const NONE = -1;
const [ID_BYTES, HALF] = [8, 4];

type Stored = "url" | "indexed" | "restricted" | "redirectTo" | "canonical";
type StoredTraits = "textHash" | "outlineHash" | "words" | "textSpam";

export interface Page extends Pick<PageLinks, Stored | StoredTraits> {
  /** Its URL's number in `ids`, which holds from one pass to the next. */
  id: number;
  /** Differs whenever the stored row may. */
  stamp: number;
  /** Where its sketch starts in `sketches`, or NONE. */
  sketchAt: number;
  /** Its links are those from `firstLink` up to `endLink`. */
  firstLink: number;
  endLink: number;
  /** Its place among this pass's pages, whose order depends on their URLs alone. */
  number: number;
  /** Inside a scope that the operator trusts. */
  trusted: boolean;
  failing: boolean;
  /** How many addresses on other origins it links to, crawled or not. */
  outward: number;
}

export const textOf = (label: number): number => label >> 1;
export const isInMenu = (label: number): boolean => (label & 1) === 1;

/** ClickHouse never changes a part. The version would not do alone, since a reindex writes the same one again. */
const STAMP = sql`toInt32(cityHash64(_part, version))`;
const COLUMNS = sql`
  url, indexed, restricted, redirectTo, canonical, textHash, outlineHash, words, textSpam, outward,
  sketch, xxHash64(url), ${STAMP}, targetIds, flags, anchors`;

/** A copy of the link matrix in memory, with the links that may be followed. */
export class LinkRows {
  /** In order of URL. */
  pages: Page[] = [];
  readonly ids = new IdTable();
  readonly texts = new TermTable();
  readonly sketches: IntList;
  /** For each link, its target's number in `ids`. */
  readonly targetIds: IntList;
  /** For each link, its anchor's number in `texts` and whether it is in a menu. */
  readonly labels: IntList;
  private replaced = 0;

  private constructor({ pages, links }: Tables) {
    this.sketches = new IntList(pages * (PARITY_INTS + MIN_HASHES));
    this.targetIds = new IntList(links);
    this.labels = new IntList(links);
  }

  static async read(tables: Tables, pace: Pace): Promise<LinkRows> {
    const rows = new LinkRows(tables);
    for await (const row of tables.ranges(pageLinksTable, COLUMNS)) {
      await eachRow(row, pace, () => rows.pages.push(rows.readPage(row)));
    }
    return rows;
  }

  /** Reads only the rows that have changed. False if it is better to read all afresh; this copy is then of no use. */
  async catchUp(tables: Tables, pace: Pace): Promise<boolean> {
    const pages: Page[] = [];
    const changed = new Map<string, number>();
    let known = 0;
    for await (const row of tables.ranges(pageLinksTable, sql`url, ${STAMP}`, NARROW)) {
      await eachRow(row, pace, () => {
        const [url, stamp] = [row.string(), row.int()];
        const page = this.pages[known]?.url === url ? this.pages[known++] : undefined;
        if (page?.stamp !== stamp) changed.set(url, pages.length);
        pages.push(page as Page);
      });
    }
    // The links of a replaced row stay behind in the lists.
    this.replaced += changed.size;
    if (known < this.pages.length || !isFew(changed.size, pages.length) || 2 * this.replaced > pages.length)
      return false;

    for await (const row of tables.rowsOf(pageLinksTable, COLUMNS, [...changed.keys()])) {
      await eachRow(row, pace, () => {
        const page = this.readPage(row);
        pages[changed.get(page.url) as number] = page;
        changed.delete(page.url);
      });
    }
    this.pages = pages;
    return changed.size === 0;
  }

  private readPage(row: RowReader): Page {
    const page: Page = {
      url: row.string(),
      indexed: row.boolean(),
      restricted: row.boolean(),
      redirectTo: row.string(),
      canonical: row.string(),
      textHash: row.string(),
      outlineHash: row.int(),
      words: row.int(),
      textSpam: row.double(),
      outward: row.int(),
      sketchAt: this.readSketch(row),
      id: this.ids.add(row.int(), row.int()),
      stamp: row.int(),
      firstLink: this.labels.length,
      endLink: 0,
      number: 0,
      trusted: false,
      failing: false,
    };
    this.readLinks(row, page.indexed);
    page.endLink = this.labels.length;
    return page;
  }

  private readSketch(row: RowReader): number {
    const length = row.length();
    for (let at = 0; at < length; at++) this.sketches.push(row.int());
    return length === 0 ? NONE : this.sketches.length - length;
  }

  private readLinks(row: RowReader, wanted: boolean): void {
    const { bytes } = row;
    const idsAt = row.skip(row.length() * ID_BYTES);
    for (let idAt = idsAt; idAt < row.at; idAt += ID_BYTES) this.ids.prefetch(row.intAt(idAt), row.intAt(idAt + HALF));
    const flagsAt = row.skip(row.length());
    for (let link = 0, count = row.length(); link < count; link++) {
      const textAt = row.skip(row.length());
      const flags = bytes[flagsAt + link];
      if (!wanted || flags & LINK_NOFOLLOW) continue;
      const idAt = idsAt + link * ID_BYTES;
      this.targetIds.push(this.ids.add(row.intAt(idAt), row.intAt(idAt + HALF)));
      this.labels.push((this.texts.add(bytes, textAt, row.at) << 1) | (flags & LINK_IN_MENU ? 1 : 0));
    }
  }
}
