import { groupBy, sum } from "../../platform/groups.js";
import type { Graph } from "./graph.js";
import type { Pace } from "./pace.js";
import { type SiteLinks, sitesLinkingTo } from "./site-links.js";

const FARM_SITES = 5;
const FARM_PAGES = 100;
/** Within a farm, sites of one make are told from the target's honest admirers if they have this many pages. */
const MAKE_PAGES = 50;
/** So many admirers are independent if this many outside sites link to them: 6 for 10, and 63 for 1,000. */
const backersNeeded = (admirers: number) => 2 * Math.sqrt(admirers);
/** Fewer owners than this may be one organisation's brands. */
const MANY_OWNERS = 10;
const EXCHANGE_SHARE = 0.8;
const MOST_LOOKED_AT = 64;

export interface Farm {
  sites: Set<number>;
  manyOwners: boolean;
}

export interface Schemes {
  /** By the site that they would lift. */
  farms: Map<number, Farm>;
  /** Sites that trade links with many others, which do the same. */
  traders: Set<number>;
}

interface Admirer {
  site: number;
  pages: number;
}

const pagesOf = (admirers: Admirer[]) => sum(admirers.map(({ pages }) => pages));
const ownerCount = ({ owners }: Graph, sites: number[]) => new Set(sites.map((site) => owners[site])).size;

/** In a network where all link to all, looking at every one would take cubic time. */
const someLinkingTo = (links: SiteLinks, site: number) => sitesLinkingTo(links, site).subarray(0, MOST_LOOKED_AT);

/** Sites that name the target on at least half of their pages that name any other site. */
function admirersOf(target: number, { starts, sources, linkingPages, outwardPages }: SiteLinks): Admirer[] {
  const admirers: Admirer[] = [];
  for (let link = starts[target]; link < starts[target + 1]; link++) {
    const [site, pages] = [sources[link], linkingPages[link]];
    if (2 * pages >= outwardPages[site]) admirers.push({ site, pages });
  }
  return admirers;
}

/** A farm is a crowd of look-alike sites that point at one target, and that hardly anyone else points at. */
function farmBehind(target: number, graph: Graph, links: SiteLinks): Farm | undefined {
  const admirers = admirersOf(target, links);
  if (admirers.length < FARM_SITES || pagesOf(admirers) < FARM_PAGES) return undefined;

  const crowd = new Set(admirers.map(({ site }) => site));
  const [backers, backed, interlinked] = [new Set<number>(), new Set<number>(), new Set<number>()];
  for (const site of crowd) {
    for (const source of someLinkingTo(links, site)) {
      if (crowd.has(source)) {
        interlinked.add(source);
      } else if (source !== target) {
        backers.add(source);
        backed.add(site);
      }
    }
    if (backers.size >= backersNeeded(crowd.size)) return undefined;
  }

  // Sparing the few that look different keeps a farm from silencing the honest links to a page that it points at.
  const makeOf = ({ site, pages }: Admirer) =>
    [interlinked.has(site), links.thin[site], pages === 1, pages === 1 && backed.has(site)].join();
  const alike = [...groupBy(admirers, makeOf).values()]
    .filter((make) => make.length > 1 && pagesOf(make) >= MAKE_PAGES)
    .flatMap((make) => make.map(({ site }) => site));
  const sites = new Set(alike);
  for (const site of alike) for (const source of someLinkingTo(links, site)) if (crowd.has(source)) sites.add(source);
  return { sites, manyOwners: ownerCount(graph, alike) >= MANY_OWNERS };
}

function includes(sorted: Int32Array, value: number): boolean {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return sorted[low] === value;
}

/** The sites that link to this one, if they are many and it links back to nearly all of them. */
function partnersOf(site: number, graph: Graph, links: SiteLinks): number[] | undefined {
  const linking = sitesLinkingTo(links, site);
  if (linking.length < MANY_OWNERS) return undefined;
  const partners: number[] = [];
  for (const [at, source] of linking.entries()) {
    if (includes(sitesLinkingTo(links, source), site)) partners.push(source);
    if (partners.length + linking.length - at - 1 < EXCHANGE_SHARE * linking.length) return undefined;
  }
  return ownerCount(graph, partners) >= MANY_OWNERS ? partners : undefined;
}

export async function findSchemes(graph: Graph, links: SiteLinks, pace: Pace): Promise<Schemes> {
  const farms = new Map<number, Farm>();
  const partners = new Map<number, number[]>();
  await pace.times(graph.sites.length, (site) => {
    const [farm, own] = [farmBehind(site, graph, links), partnersOf(site, graph, links)];
    if (farm) farms.set(site, farm);
    if (own) partners.set(site, own);
  });
  // A directory links back to all that link to it too, but those are not traders themselves.
  const traders = new Set<number>();
  await pace.each([...partners], ([site, own]) => {
    if (2 * own.filter((partner) => partners.has(partner)).length > own.length) traders.add(site);
  });
  return { farms, traders };
}
