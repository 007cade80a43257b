import { sql } from "../../platform/clickhouse/sql.js";
import { LINK_IN_MENU, LINK_NOFOLLOW, type PageLinks } from "../../schemas/records/graph.js";
import { pageLinksTable } from "../../schemas/tables.js";
import { Interner, IntList } from "./interner.js";
import type { Pace } from "./pace.js";
import type { RowReader } from "./row-reader.js";
import { eachRow, type Tables } from "./tables.js";

export const NONE = -1;

type Stored = "url" | "indexed" | "restricted" | "redirectTo" | "canonical";
type StoredTraits = "textHash" | "outlineHash" | "words" | "textSpam";

export interface Page extends Pick<PageLinks, Stored | StoredTraits> {
  /** Its place in `pages`, which are in order of URL. */
  number: number;
  /** Where its sketch starts in `sketches`, or NONE. */
  sketchAt: number;
  /** Its links are those from `firstLink` up to `endLink`. */
  firstLink: number;
  endLink: number;
  /** Inside a scope that the operator trusts. */
  trusted: boolean;
}

/** Every row of the link matrix, with the links that may be followed. */
export interface Graph {
  pages: Page[];
  byUrl: Map<string, Page>;
  sketches: Int32Array;
  /** For each link, the page at the address that it names, or NONE. */
  targets: Int32Array;
  /** For each link, its anchor's number in `texts` and whether it is in a menu. */
  labels: Int32Array;
  texts: Interner;
}

export const textOf = (label: number): number => label >> 1;
export const isInMenu = (label: number): boolean => (label & 1) === 1;

const ID_BYTES = 8;
const COLUMNS = sql`
  url, indexed, restricted, redirectTo, canonical, textHash, outlineHash, words, textSpam,
  sketch, xxHash64(url), targetIds, flags, anchors`;

export async function readGraph(tables: Tables, trustedScopes: string[], pace: Pace): Promise<Graph> {
  const pages: Page[] = [];
  const byUrl = new Map<string, Page>();
  const [ids, texts] = [new Interner(), new Interner()];
  const [pageIds, sketches] = [new IntList(), new IntList()];
  const [targets, labels] = [new IntList(tables.links), new IntList(tables.links)];

  function readLinks(row: RowReader, wanted: boolean): void {
    const { bytes } = row;
    const idsAt = row.skip(row.length() * ID_BYTES);
    const flagsAt = row.skip(row.length());
    for (let link = 0, count = row.length(); link < count; link++) {
      const textAt = row.skip(row.length());
      const flags = bytes[flagsAt + link];
      if (!wanted || flags & LINK_NOFOLLOW) continue;
      const idAt = idsAt + link * ID_BYTES;
      targets.push(ids.numberOf(bytes, idAt, idAt + ID_BYTES));
      labels.push((texts.numberOf(bytes, textAt, row.at) << 1) | (flags & LINK_IN_MENU ? 1 : 0));
    }
  }

  function readSketch(row: RowReader): number {
    const length = row.length();
    for (let at = 0; at < length; at++) sketches.push(row.int());
    return length === 0 ? NONE : sketches.length - length;
  }

  function readPage(row: RowReader): void {
    const url = row.string();
    const page: Page = {
      url,
      indexed: row.boolean(),
      restricted: row.boolean(),
      redirectTo: row.string(),
      canonical: row.string(),
      textHash: row.string(),
      outlineHash: row.int(),
      words: row.int(),
      textSpam: row.double(),
      sketchAt: readSketch(row),
      number: pages.length,
      firstLink: targets.length,
      endLink: 0,
      trusted: trustedScopes.some((scope) => url.startsWith(scope)),
    };
    pageIds.push(ids.numberOf(row.bytes, row.skip(ID_BYTES), row.at));
    readLinks(row, page.indexed);
    page.endLink = targets.length;
    pages.push(page);
    byUrl.set(url, page);
  }

  for await (const row of tables.ranges(pageLinksTable, COLUMNS)) await eachRow(row, pace, () => readPage(row));

  const pageOfId = new Int32Array(ids.size).fill(NONE);
  for (const { number } of pages) pageOfId[pageIds.values[number]] = number;
  const { values } = targets;
  await pace.each(pages, ({ firstLink, endLink }) => {
    for (let link = firstLink; link < endLink; link++) values[link] = pageOfId[values[link]];
  });
  return { pages, byUrl, sketches: sketches.values, targets: values, labels: labels.values, texts };
}
