import type { SearchSettings } from "../../../schemas/settings/search.js";
import { urlPattern } from "../../../web/url-pattern.js";
import { addressPrefix, urlOfKey } from "../storage/keys.js";
import type { Segment } from "../storage/segment.js";

/** The operator's factor for each row of a segment that has one. */
export function boostedRows(segment: Segment, boosts: SearchSettings["boosts"]): Map<number, number> {
  const factors = new Map<number, number>();
  if (boosts.length === 0) return factors;
  const rules = boosts.map(({ pattern, factor }) => ({ matches: urlPattern(pattern), factor }));
  segment.dictionary.forEach(addressPrefix(""), (entry) => {
    const url = urlOfKey(entry.keys[0]);
    const rule = rules.find(({ matches }) => matches(url));
    if (rule) for (const row of segment.rowsOf(entry)) factors.set(row, rule.factor);
  });
  return factors;
}
