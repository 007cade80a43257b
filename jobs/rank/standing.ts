import { flow, linkShares } from "./flow.js";
import type { Graph } from "./graph.js";
import { distinctLinks, type Inlinks } from "./inlinks.js";
import type { Pace } from "./pace.js";

/** Each array has an entry for every page, which is 0 for one that is not kept. */
export interface Standing {
  /** PageRank before it is scaled. */
  mass: Float64Array;
  /** The mass that comes by links which are believed, where 1 is the average page's. */
  authority: Float64Array;
  trust: Float64Array;
  spam: Float64Array;
  isDoubted(source: number, target: number): boolean;
}

export async function judgePages(
  { pages }: Graph,
  kept: Int32Array,
  inlinks: Inlinks,
  lastMass: Float64Array,
  pace: Pace,
): Promise<Standing> {
  const matrix = await distinctLinks(inlinks, pace);
  const shares = await linkShares(matrix, pace);
  const supply = Float64Array.from(kept, (own, page) => Number(own === page));
  const mass = await flow(matrix, shares, supply, lastMass, pace);
  const mean = mass.reduce((sum, own) => sum + own, 0) / supply.reduce((sum, own) => sum + own, 0);
  const none = new Float64Array(pages.length);
  return { mass, authority: mass.map((own) => own / mean), trust: none, spam: none, isDoubted: () => false };
}
