import { sum } from "../../../platform/groups.js";
import { arrange, bestCountOf, type Contender, guestsOf, MOST_GUESTS, withBonuses } from "../ranking/final-order.js";
import { dateKeyOf, type Search, shortlist } from "../ranking/rank.js";
import { partsOf } from "../results/explanation.js";
import { decoded } from "../results/found.js";
import { commonest, resultOf } from "../results/result.js";
import type { Hit, SearchRequest, SearchResult } from "../types.js";
import { summed } from "./statistics.js";

/** One of a slice's best pages, with no bonuses yet: whether it gets them depends on the other slices' pages. */
interface Candidate extends Omit<Contender, "slot"> {
  hit: Hit;
  id: number;
  host: string;
  /** What the pages are sorted by before that. */
  key: number;
  /** What a guest must score if this is the last of the best. Left out where the query allows no guests. */
  guestsAbove?: number;
}

export type Candidates = Omit<SearchResult, "hits"> & { candidates: Candidate[] };

export function candidatesOf(search: Search): Candidates {
  const { request, scorer, table } = search;
  const { top, guests, read, ...counted } = shortlist(search);
  // Each of the whole index's best may take a site's claim to a guest away.
  const slots = [...new Set([...top, ...(guests ?? []).slice(0, MOST_GUESTS + bestCountOf(request))])];
  const pages = slots.map(read(slots));
  const { hits, ...result } = decoded(resultOf(search, { ...counted, pages }));
  const candidates = pages.map(({ slot, score, offered, bonuses }, at) => ({
    ...{ score, offered, bonuses },
    hit: hits[at],
    id: table.id[slot],
    host: table.hostOf(slot),
    key: request.sort === "date" ? dateKeyOf(search, slot, pages[at].mask, score, Date.now()) : score,
    guestsAbove: guests && scorer.nearly(score),
  }));
  return { ...result, candidates };
}

function hitOf({ hit, score, bonuses }: Candidate): Hit {
  if (!hit.explanation) return { ...hit, score };
  const parts = [...(hit.explanation.parts ?? []), ...partsOf(bonuses).filter(({ value }) => value !== 0)];
  return { ...hit, score, explanation: { ...hit.explanation, value: score, parts } };
}

function hitsAmong(request: SearchRequest, candidates: Candidate[]): Hit[] {
  const all = candidates.sort((a, b) => b.key - a.key || a.id - b.id).map((page, slot) => ({ ...page, slot }));
  const pages = { id: Float64Array.from(all, ({ id }) => id), hostOf: (slot: number) => all[slot].host };
  const top = all.map(({ slot }) => slot);
  const best = top.slice(0, bestCountOf(request));
  const least = all[best.length - 1]?.guestsAbove;
  const found = { slots: Int32Array.from(top), keys: Float64Array.from(all, ({ key }) => key), count: all.length };
  const { first, deeper } = arrange(request, top, least === undefined ? [] : guestsOf(pages, found, best, least));
  const at = (slot: number) => all[slot];
  const shown = withBonuses(pages, first.map(at)).slice(request.offset, request.offset + request.limit);
  return shown.concat(deeper.map(at)).map(hitOf);
}

/** Of searches that have no page in common. */
export function mergedFacets(results: Pick<SearchResult, "facets">[]): SearchResult["facets"] {
  const facet = (name: "site" | "language") => {
    const counts = results
      .flatMap(({ facets }) => facets?.[name] ?? [])
      .map(({ value, count }) => ({ [value]: count }));
    return commonest(Object.entries(summed(counts)));
  };
  return { site: facet("site"), language: facet("language") };
}

/** What one index of all the slices' pages would answer. */
export function mergeCandidates(request: SearchRequest, slices: Candidates[]): SearchResult {
  const [{ candidates: _, ...first }] = slices;
  return {
    ...first,
    total: sum(slices.map(({ total }) => total)),
    hits: hitsAmong(
      request,
      slices.flatMap(({ candidates }) => candidates),
    ),
    ...(first.facets && { facets: mergedFacets(slices) }),
  };
}
