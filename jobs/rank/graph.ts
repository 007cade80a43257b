import xxhash from "xxhash-wasm";
import { sql } from "../../platform/clickhouse/sql.js";
import { LINK_IN_MENU, LINK_NOFOLLOW, type PageLinks } from "../../schemas/records/graph.js";
import { pageLinksTable } from "../../schemas/tables.js";
import { numberFor } from "./groups.js";
import { Interner, IntList } from "./interner.js";
import type { Pace } from "./pace.js";
import type { RowReader } from "./row-reader.js";
import { ownerOf, siteOf, twinsOf } from "./sites.js";
import { eachRow, type Tables } from "./tables.js";

export const NONE = -1;

type Stored = "url" | "indexed" | "restricted" | "redirectTo" | "canonical";
type StoredTraits = "textHash" | "outlineHash" | "words" | "textSpam";

export interface Page extends Pick<PageLinks, Stored | StoredTraits> {
  /** Its place in `pages`, whose order depends on their URLs alone. */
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
  /** The pages of each site, the site of each page, and a number for the owner of each site. */
  sites: Page[][];
  siteOfPage: Int32Array;
  owners: Int32Array;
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

const hasher = await xxhash();

async function sortIntoSites(pages: Page[], pace: Pace): Promise<Pick<Graph, "sites" | "siteOfPage" | "owners">> {
  const [siteNumbers, ownerNumbers] = [new Map<string, number>(), new Map<string, number>()];
  const [sites, owners]: [Page[][], IntList] = [[], new IntList()];
  const siteOfPage = new Int32Array(pages.length);
  await pace.each(pages, (page) => {
    const name = siteOf(page.url);
    const site = numberFor(siteNumbers, name);
    if (site === sites.length) {
      sites.push([]);
      owners.push(numberFor(ownerNumbers, ownerOf(name)));
    }
    sites[site].push(page);
    siteOfPage[page.number] = site;
  });
  return { sites, siteOfPage, owners: owners.values };
}

export async function readGraph(tables: Tables, trustedScopes: string[], pace: Pace): Promise<Graph> {
  const pages: Page[] = [];
  const byUrl = new Map<string, Page>();
  const [ids, texts] = [new Interner(), new Interner()];
  const [pageIds, sketches] = [new IntList(), new IntList()];
  const [targets, labels] = [new IntList(tables.links), new IntList(tables.links)];

  function add(page: Page): void {
    pages.push(page);
    byUrl.set(page.url, page);
  }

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
    add(page);
  }

  for await (const row of tables.ranges(pageLinksTable, COLUMNS)) await eachRow(row, pace, () => readPage(row));

  const pageOfId = new Int32Array(ids.size).fill(NONE);
  for (const { number } of pages) pageOfId[pageIds.values[number]] = number;

  // A link often names the twin of a page, which is outside the scope and so never fetched. It counts as a redirect.
  const id = Buffer.alloc(ID_BYTES);
  await pace.each(pages, (page) => {
    for (const url of page.indexed ? twinsOf(page.url) : []) {
      id.writeBigUInt64LE(hasher.h64(url));
      const linked = ids.find(id);
      if (linked === NONE || pageOfId[linked] !== NONE) continue;
      pageOfId[linked] = pages.length;
      add({ ...page, url, number: pages.length, indexed: false, redirectTo: page.url, endLink: page.firstLink });
    }
  });

  const { values } = targets;
  await pace.each(pages, ({ firstLink, endLink }) => {
    for (let link = firstLink; link < endLink; link++) values[link] = pageOfId[values[link]];
  });
  const sites = await sortIntoSites(pages, pace);
  return { pages, byUrl, ...sites, sketches: sketches.values, targets: values, labels: labels.values, texts };
}
