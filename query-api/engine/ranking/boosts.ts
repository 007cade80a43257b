import type { SearchSettings } from "../../../schemas/settings/search.js";
import { addressPrefix, urlOfKey } from "../storage/keys.js";
import type { Segment } from "../storage/segment.js";

const SCHEME = /^[a-z]+:\/\//i;

/** Whether a text starts with the first of some pieces and then has the others in order. */
function hasInOrder(text: string, [first, ...others]: string[]): boolean {
  let at = first.length;
  for (const piece of others) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.startsWith(first);
}

/** The operator's factor for each row of a segment that has one. */
export function boostedRows(segment: Segment, boosts: SearchSettings["boosts"]): Map<number, number> {
  const factors = new Map<number, number>();
  for (const { pattern, factor } of boosts.toReversed()) {
    const pieces = pattern.split("*");
    for (const entry of segment.dictionary.withPrefix(addressPrefix(pieces[0].replace(SCHEME, "")))) {
      const url = urlOfKey(entry.key);
      if (hasInOrder(SCHEME.test(pattern) ? url : url.replace(SCHEME, ""), pieces)) {
        factors.set(segment.cursor(entry).next(), factor);
      }
    }
  }
  return factors;
}
