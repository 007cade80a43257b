import type { Bonuses } from "../ranking/final-order.js";
import { scoresOfWords } from "../ranking/matcher.js";
import type { Ranked, Search } from "../ranking/rank.js";
import type { Explanation } from "../types.js";

/** Each value is the sum of its parts. A factor is shown as what it adds or takes away. */
export function explain(search: Search, { slot, score, sum, mask, saying, bonuses }: Ranked): Explanation {
  const { scorer, table, filter } = search;
  const words = scoresOfWords(search, slot)
    .map(([{ label }, value]) => ({ label, value }))
    .filter(({ value }) => value > 0);
  let running = sum;
  const parts: Explanation[] = [{ label: "words", value: running, ...(words.length > 0 && { parts: words }) }];
  const match = scorer.matchFactor(mask);
  for (const [label, factor] of [
    ["missing words", match],
    ["link rank, trust and spam", table.standing[slot]],
    ["operator's boost", table.boost[slot]],
    ["speed", table.speed[slot]],
    ["country", filter.preference(slot)],
  ] as const) {
    parts.push({ label, value: running * (factor - 1) });
    running *= factor;
  }
  parts.push(
    { label: "has every word", value: match === 1 ? scorer.lead : 0 },
    { label: "has the words in a row", value: saying },
    ...partsOf(bonuses),
  );
  return { label: "score", value: score, parts: parts.filter(({ value }) => value !== 0) };
}

export const partsOf = ({ nearness, bestPlace, variety }: Bonuses): Explanation[] => [
  { label: "nearness and order", value: nearness },
  { label: "best passage", value: bestPlace },
  { label: "among the best of its site", value: variety },
];
