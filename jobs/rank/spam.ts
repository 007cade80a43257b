import { type Graph, isInMenu, NONE } from "./graph.js";
import type { Inlinks } from "./inlinks.js";
import type { Pace } from "./pace.js";
import { findSchemes } from "./schemes.js";
import { gatherSiteLinks, THIN_WORDS } from "./site-links.js";

/** Verdicts on a link. */
export const BELIEVED = 0;
/** To another site, from a page that the operator's trust does not reach. */
export const UNVOUCHED = 1;
/** Part of a farm or an exchange. */
export const IN_SCHEME = 2;
export const FROM_SPAM = 3;

const FARM_PAGE_SPAM = 0.7;
const EXCHANGE_PAGE_SPAM = 0.25;
/** A page with this many traded links in its main text is a page of the exchange. */
const TRADED_LINKS = 8;
/** From here up a page is spam: its links give nothing, and linking to it is a fault. */
const SPAM = 0.5;
/** For a page whose links to other sites all lead to spam, if there are at least LINKS_TO_SPAM of them. */
const LINKING_SPAM = 0.7;
const LINKS_TO_SPAM = 3;
/** Anyone can be misled into a few bad links. */
const FORGIVEN_SHARE = 0.3;

/** For each page, how far the operator's trust speaks for it. */
export interface Vouching {
  /** Beyond suspicion. */
  cleared: Float64Array;
  /** Reached by some trust. True of every page when no site is trusted. */
  reached: Float64Array;
}

/** A page is judged by what it says and where it links, never by who links to it: that is not its doing. */
export async function findSpam(graph: Graph, inlinks: Inlinks, { cleared, reached }: Vouching, pace: Pace) {
  const { pages, siteOfPage } = graph;
  const { starts, sources, labels } = inlinks;
  const siteLinks = await gatherSiteLinks(graph, inlinks, pace);
  const { farms, traders } = await findSchemes(graph, siteLinks, pace);

  const verdicts = new Uint8Array(sources.length);
  const spam = new Float64Array(pages.length);
  const raise = (page: number, to: number) => {
    if (!cleared[page]) spam[page] = Math.max(spam[page], to);
  };
  const eachLinkBetweenSites = (visit: (link: number, source: number, target: number) => void) =>
    pace.times(pages.length, (target) => {
      for (let link = starts[target]; link < starts[target + 1]; link++) {
        if (siteOfPage[sources[link]] !== siteOfPage[target]) visit(link, sources[link], target);
      }
    });

  const traded = new Int32Array(pages.length);
  await eachLinkBetweenSites((link, source, target) => {
    if (!reached[source]) verdicts[link] = UNVOUCHED;
    if (cleared[source] || !siteLinks.counts(source, target, labels[link])) return;
    const farm = farms.get(siteOfPage[target]);
    const inMainText = !isInMenu(labels[link]);
    if (farm?.sites.has(siteOfPage[source])) {
      verdicts[link] = IN_SCHEME;
      if (farm.manyOwners && inMainText && pages[source].words < THIN_WORDS) raise(source, FARM_PAGE_SPAM);
    }
    if (traders.has(siteOfPage[source]) && traders.has(siteOfPage[target])) {
      verdicts[link] = IN_SCHEME;
      if (inMainText && ++traded[source] >= TRADED_LINKS) raise(source, EXCHANGE_PAGE_SPAM);
    }
  });
  await pace.each(pages, ({ number, textSpam }) => raise(number, textSpam));

  const [outward, toSpam] = [new Int32Array(pages.length), new Int32Array(pages.length)];
  const lastTarget = new Int32Array(pages.length).fill(NONE);
  await eachLinkBetweenSites((_, source, target) => {
    if (lastTarget[source] === target) return;
    lastTarget[source] = target;
    outward[source]++;
    if (spam[target] >= SPAM) toSpam[source]++;
  });
  await pace.times(pages.length, (page) => {
    // One count sees through the site's own redirects, and the other has the sites that were not crawled.
    const share = toSpam[page] / Math.max(LINKS_TO_SPAM, outward[page], pages[page].outward);
    raise(page, (LINKING_SPAM * (share - FORGIVEN_SHARE)) / (1 - FORGIVEN_SHARE));
  });

  await pace.times(pages.length, (target) => {
    for (let link = starts[target]; link < starts[target + 1]; link++) {
      if (spam[sources[link]] >= SPAM) verdicts[link] = FROM_SPAM;
    }
  });
  return { spam, verdicts };
}
