import { type Graph, isInMenu, NONE } from "./graph.js";
import type { Inlinks, Matrix } from "./inlinks.js";
import { IntList } from "./int-list.js";
import type { Pace } from "./pace.js";

/** Hosts of one owner link to each other all the time. That is suspect only for a page with this many such links. */
const IN_HOUSE_LINKS = 100;
/** A page with fewer words is thin. */
export const THIN_WORDS = 100;

/** The links between sites that could be a scheme's, by target site, each source site once and in rising order. */
export interface SiteLinks extends Matrix {
  /** For each entry, how many pages of the source site link to the target site. */
  linkingPages: Int32Array;
  /** For each site, how many of its pages link to any other site, and whether those are mostly thin. */
  outwardPages: Int32Array;
  thin: Uint8Array;
  /** Whether a link of this page to that one is among those counted. */
  counts(source: number, target: number, label: number): boolean;
}

export const sitesLinkingTo = ({ starts, sources }: Matrix, site: number): Int32Array =>
  sources.subarray(starts[site], starts[site + 1]);

export async function gatherSiteLinks(graph: Graph, inlinks: Inlinks, pace: Pace): Promise<SiteLinks> {
  const { pages, sites, siteOfPage, owners } = graph;
  const { starts, sources, labels } = inlinks;

  const outward = new Uint8Array(pages.length);
  const fromOtherSites = new Int32Array(pages.length);
  await pace.times(pages.length, (target) => {
    for (let link = starts[target]; link < starts[target + 1]; link++) {
      if (siteOfPage[sources[link]] === siteOfPage[target]) continue;
      outward[sources[link]] = 1;
      if (!isInMenu(labels[link])) fromOtherSites[target]++;
    }
  });

  function counts(source: number, target: number, label: number): boolean {
    const from = siteOfPage[source];
    const to = siteOfPage[target];
    return owners[from] !== owners[to] || (from !== to && !isInMenu(label) && fromOtherSites[target] >= IN_HOUSE_LINKS);
  }

  const siteStarts = new Int32Array(sites.length + 1);
  const [siteSources, linkingPages] = [new IntList(), new IntList()];
  const [outwardPages, thin] = [new Int32Array(sites.length), new Uint8Array(sites.length)];
  const lastLinkedSite = new Int32Array(pages.length).fill(NONE);
  const tally = new Int32Array(sites.length);

  for (const [site, own] of sites.entries()) {
    const linking: number[] = [];
    let thinPages = 0;
    await pace.each(own, ({ number: target, words }) => {
      outwardPages[site] += outward[target];
      if (words < THIN_WORDS) thinPages += outward[target];
      for (let link = starts[target]; link < starts[target + 1]; link++) {
        const source = sources[link];
        if (!outward[source] || lastLinkedSite[source] === site || !counts(source, target, labels[link])) continue;
        lastLinkedSite[source] = site;
        if (tally[siteOfPage[source]]++ === 0) linking.push(siteOfPage[source]);
      }
    });
    thin[site] = Number(2 * thinPages > outwardPages[site]);
    for (const source of Int32Array.from(linking).sort()) {
      siteSources.push(source);
      linkingPages.push(tally[source]);
      tally[source] = 0;
    }
    siteStarts[site + 1] = siteSources.length;
  }
  return {
    starts: siteStarts,
    sources: siteSources.values,
    linkingPages: linkingPages.values,
    outwardPages,
    thin,
    counts,
  };
}
