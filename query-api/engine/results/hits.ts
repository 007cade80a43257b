import { memo } from "../../../text/analysis/memo.js";
import { meets } from "../query/plan.js";
import type { Bonuses } from "../ranking/final-order.js";
import { scoresOfWords } from "../ranking/matcher.js";
import type { Ranked, Ranking, Search } from "../ranking/rank.js";
import { shareMet } from "../ranking/scorer.js";
import type { Explanation, Found, SearchResult } from "../types.js";
import { binaryJson } from "./found.js";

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

/** A list of `Hit`s, as `Found` holds it. */
function hitsOf(search: Search, pages: Ranked[]): string {
  const { request, plan, table, snippets } = search;
  const wanted: number[] = [];
  for (const { hashes } of plan.words) for (const hash of hashes) wanted.push(hash);
  snippets.want(wanted);
  const now = Date.now();
  let json = "";
  let coverage = "";
  for (let at = 0; at < pages.length; at++) {
    const page = pages[at];
    const { slot, position } = page;
    const stored = table.stored(slot);
    const publishedAt = table.publishedBy(slot, now);
    if (at === 0 || page.mask !== pages[at - 1].mask || page.saying !== pages[at - 1].saying)
      coverage = coverageOf(search, page);
    json += `${at === 0 ? "" : ","}{"url":"${stored.url}","title":"${stored.titleJson}"`;
    json += `,"snippet":"${snippets.at(stored, position)}","score":${page.score}`;
    json += `,"language":${languageJson(table.profiles[table.profile[slot]].language)}`;
    json += `,"published_at":${publishedAt ? `"${new Date(publishedAt).toISOString()}"` : "null"},"fresh":false${coverage}`;
    if (stored.fragment && position > 0)
      json += `,"section":{"title":"${stored.sectionTitle}","url":"${stored.url}#${stored.fragment}"}`;
    json += request.explain ? `,"explanation":${binaryJson(explain(search, page))}}` : "}";
  }
  return `[${json}]`;
}

const languageJson = memo(500, (language) => binaryJson(language || null));

function coverageOf({ plan, request }: Search, { mask, saying }: Ranked): string {
  const missing: string[] = [];
  for (const need of plan.needs) if (!meets(need, mask)) missing.push(need.label);
  if (plan.saying?.label && saying === 0 && request.sort !== "date") missing.push(plan.saying.label);
  const completeness = Math.round(100 * shareMet(plan.needs, mask)) / 100;
  return `,"completeness":${completeness},"missing":${missing.length > 0 ? binaryJson(missing) : "[]"}`;
}

/** Each value is the sum of its parts. A factor is shown as what it adds or takes away. */
function explain(search: Search, { slot, score, sum, mask, saying, bonuses }: Ranked): Explanation {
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

export const commonest = (counts: Iterable<[string, number]>) =>
  [...counts]
    .map(([value, count]) => ({ value, count }))
    .sort((a, b) => b.count - a.count || (a.value < b.value ? -1 : 1))
    .slice(0, FACET_VALUES);

function facetsOf({ table }: Search, matches: Int32Array): SearchResult["facets"] {
  const byProfile = new Uint32Array(table.profiles.length);
  for (let at = 0; at < matches.length; at++) byProfile[table.profile[matches[at]]]++;
  const countsBy = (property: "host" | "language") => {
    const counts = new Map<string, number>();
    for (const [number, { [property]: value }] of table.profiles.entries()) {
      if (value && byProfile[number] > 0) counts.set(value, (counts.get(value) ?? 0) + byProfile[number]);
    }
    return commonest(counts);
  };
  return { site: countsBy("host"), language: countsBy("language") };
}
