import xxhash from "xxhash-wasm";
import type { TermTable } from "../../text/analysis/term-table.js";
import { IntList } from "./int-list.js";
import { type LinkRows, NONE, type Page } from "./link-rows.js";
import type { Pace } from "./pace.js";
import { ownerOf, siteOf, twinsOf } from "./sites.js";

export { isInMenu, NONE, type Page, textOf } from "./link-rows.js";

/** The link matrix as one pass sees it. */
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
  texts: TermTable;
}

const hasher = await xxhash();

/** Numbers names 0, 1, 2… in the order in which they are first seen. */
function numberFor(numbers: Map<string, number>, name: string): number {
  if (!numbers.has(name)) numbers.set(name, numbers.size);
  return numbers.get(name) as number;
}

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

export async function graphOf(
  rows: LinkRows,
  trustedScopes: string[],
  failing: Set<string>,
  pace: Pace,
): Promise<Graph> {
  const { ids, texts, sketches, labels } = rows;
  const pages: Page[] = [];
  const byUrl = new Map<string, Page>();
  const pageOfId = new Int32Array(ids.size).fill(NONE);

  function add(page: Page): void {
    page.number = pages.push(page) - 1;
    pageOfId[page.id] = page.number;
    byUrl.set(page.url, page);
  }

  await pace.each(rows.pages, (page) => {
    page.trusted = trustedScopes.some((scope) => page.url.startsWith(scope));
    page.failing = failing.has(page.url);
    add(page);
  });

  const targets = rows.targetIds.values.slice(0, labels.length);
  const isLinked = new Uint8Array(ids.size);
  await pace.each(pages, ({ firstLink, endLink }) => {
    for (let link = firstLink; link < endLink; link++) isLinked[targets[link]] = 1;
  });

  // A link often names the twin of a page, which is outside the scope and so never fetched. It counts as a redirect.
  const hash = new DataView(new ArrayBuffer(8));
  await pace.each(pages, (page) => {
    for (const url of page.indexed || page.redirectTo ? twinsOf(page.url) : []) {
      hash.setBigUint64(0, hasher.h64(url));
      const id = ids.find(hash.getInt32(4), hash.getInt32(0));
      if (id === NONE || !isLinked[id] || pageOfId[id] !== NONE) continue;
      add({ ...page, url, id, indexed: false, redirectTo: page.url, endLink: page.firstLink });
    }
  });

  await pace.each(pages, ({ firstLink, endLink }) => {
    for (let link = firstLink; link < endLink; link++) targets[link] = pageOfId[targets[link]];
  });
  const sites = await sortIntoSites(pages, pace);
  return { pages, byUrl, ...sites, sketches: sketches.values, targets, labels: labels.values, texts };
}
