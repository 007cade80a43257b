import { sum } from "../../platform/groups.js";
import { flow, linkShares } from "./flow.js";
import { type Graph, NONE } from "./graph.js";
import { distinctLinks, type Inlinks } from "./inlinks.js";
import type { Pace } from "./pace.js";
import { BELIEVED, findSpam, UNVOUCHED } from "./spam.js";

/** A page that has this share of its PageRank from trusted pages is beyond suspicion. */
const CLEARING_SHARE = 0.25;
/** Trust reaches a page that has this part of the average page's share. */
const REACHING_PART = 0.05;
/** The most mass that a page gets from unvouched links, where a page that nothing links to has 1. */
const MOST_UNVOUCHED = 3;

/** Each array but the last has an entry for every page, which is 0 for one that is not kept. */
export interface Standing {
  /** PageRank before it is scaled. */
  mass: Float64Array;
  /** The mass that comes by links which are believed, where 1 is the average page's. */
  authority: Float64Array;
  trust: Float64Array;
  spam: Float64Array;
  /** One for each of the inlinks. */
  verdicts: Uint8Array;
}

export async function judgePages(
  graph: Graph,
  kept: Int32Array,
  inlinks: Inlinks,
  lastMass: Float64Array,
  pace: Pace,
): Promise<Standing> {
  const { pages } = graph;
  async function perPage(valueOfKept: (page: number) => number | boolean): Promise<Float64Array> {
    const values = new Float64Array(pages.length);
    await pace.times(pages.length, (page) => {
      if (kept[page] === page) values[page] = Number(valueOfKept(page));
    });
    return values;
  }

  const matrix = await distinctLinks(inlinks, pace);
  const shares = await linkShares(matrix, pace);
  const everyPage = await perPage(() => 1);
  const mass = await flow(matrix, shares, everyPage, lastMass, pace);

  // The part of each page's mass that started at trusted pages.
  const seeds = await perPage((page) => pages[page].trusted);
  const anyTrusted = seeds.includes(1);
  const trusted = anyTrusted ? await flow(matrix, shares, seeds, seeds, pace) : seeds;
  const reachingShare = (REACHING_PART * sum(seeds)) / sum(everyPage);
  const hasShare = (share: number) => perPage((page) => seeds[page] === 1 || trusted[page] >= share * mass[page]);
  const vouching = { cleared: await hasShare(CLEARING_SHARE), reached: await hasShare(reachingShare) };
  const { spam, verdicts } = await findSpam(graph, inlinks, vouching, pace);

  /** Unvouched links pass on only their source's own unit of mass, so that no depth of farming adds to it. */
  function withUnvouched(page: number): number {
    let [given, last] = [0, NONE];
    for (let link = inlinks.starts[page]; link < inlinks.starts[page + 1]; link++) {
      if (verdicts[link] !== UNVOUCHED || inlinks.sources[link] === last) continue;
      last = inlinks.sources[link];
      given += shares[last];
    }
    return 1 + Math.min(MOST_UNVOUCHED, given);
  }

  const believed = await distinctLinks(inlinks, pace, (link) => verdicts[link] === BELIEVED);
  const earned =
    believed.sources.length === matrix.sources.length
      ? mass
      : await flow(believed, shares, await perPage(withUnvouched), mass, pace);
  const mean = sum(earned) / sum(everyPage);
  return {
    mass,
    authority: await perPage((page) => earned[page] / mean),
    trust: await perPage((page) => seeds[page] || ((1 - spam[page]) * trusted[page]) / (1 + trusted[page])),
    spam: await perPage((page) => spam[page]),
    verdicts,
  };
}
