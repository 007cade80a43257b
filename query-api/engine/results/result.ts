import type { Ranking, Search } from "../ranking/rank.js";
import type { Found, SearchResult } from "../types.js";
import { hitsOf } from "./hits.js";

const FACET_VALUES = 20;

export function resultOf(search: Search, { pages, total, matches }: Ranking): Found {
  const { request, plan } = search;
  // Explaining a hit uses up the matches.
  const facets = request.facets && facetsOf(search, matches);
  const result: Found = { total, qdf: 0, hits: hitsOf(search, pages) };
  if (plan.corrections.size > 0)
    result.searched_for = request.q
      .normalize()
      .replace(/[\p{L}\p{M}\p{N}_]+/gu, (word) => plan.corrections.get(word) ?? word);
  if (facets) result.facets = facets;
  return result;
}

export const commonest = (counts: Iterable<[string, number]>) =>
  [...counts]
    .map(([value, count]) => ({ value, count }))
    .sort((a, b) => b.count - a.count || (a.value < b.value ? -1 : 1))
    .slice(0, FACET_VALUES);

function countProfiles(slots: Int32Array, profiles: Int32Array, counts: Uint32Array): void {
  for (let at = 0; at < slots.length; at++) counts[profiles[slots[at]]]++;
}

function facetsOf({ table }: Search, matches: Int32Array): SearchResult["facets"] {
  const byProfile = new Uint32Array(table.profiles.length);
  countProfiles(matches, table.profile, byProfile);
  const countsBy = (property: "host" | "language") => {
    const counts = new Map<string, number>();
    for (const [number, { [property]: value }] of table.profiles.entries()) {
      if (value && byProfile[number] > 0) counts.set(value, (counts.get(value) ?? 0) + byProfile[number]);
    }
    return commonest(counts);
  };
  return { site: countsBy("host"), language: countsBy("language") };
}
