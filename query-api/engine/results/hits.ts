import { meets } from "../query/plan.js";
import type { Bonuses } from "../ranking/final-order.js";
import { scoresOfWords } from "../ranking/matcher.js";
import type { Ranked, Ranking, Search } from "../ranking/rank.js";
import { shareMet } from "../ranking/scorer.js";
import type { Explanation, Hit, SearchResult } from "../types.js";
import { highlighter } from "./highlight.js";

const FACET_VALUES = 20;

export function resultOf(search: Search, { pages, total, matches }: Ranking): SearchResult {
  const { request, plan } = search;
  // Explaining a hit uses up the matches.
  const facets = request.facets && facetsOf(search, matches);
  const result: SearchResult = { total, qdf: 0, hits: hitsOf(search, pages) };
  if (plan.corrections.size > 0)
    result.searched_for = request.q
      .normalize()
      .replace(/[\p{L}\p{M}\p{N}_]+/gu, (word) => plan.corrections.get(word) ?? word);
  if (facets) result.facets = facets;
  return result;
}

function hitsOf(search: Search, pages: Ranked[]): Hit[] {
  const { request, plan, table } = search;
  const terms = new Set<string>();
  for (const { lists } of plan.words) for (const { term } of lists) terms.add(term);
  const highlight = highlighter(terms);
  const now = Date.now();
  return pages.map((page) => {
    const stored = table.stored(page.slot);
    const { text, sectionTitle, fragment } = stored.passageAt(page.position);
    const { mask } = page;
    const publishedAt = table.publishedBy(page.slot, now);
    const hit: Hit = {
      url: stored.url,
      title: stored.title,
      snippet: highlight(text),
      score: page.score,
      language: table.profiles[table.profile[page.slot]].language || null,
      published_at: publishedAt ? new Date(publishedAt).toISOString() : null,
      fresh: false,
      completeness: Math.round(100 * shareMet(plan.needs, mask)) / 100,
      missing: plan.needs.filter((need) => !meets(need, mask)).map(({ label }) => label),
    };
    if (plan.saying?.label && page.saying === 0 && request.sort !== "date") hit.missing.push(plan.saying.label);
    if (fragment && page.position > 0) hit.section = { title: sectionTitle, url: sectionUrl(stored.url, fragment) };
    if (request.explain) hit.explanation = explain(search, page);
    return hit;
  });
}

const sectionUrl = (url: string, fragment: string) =>
  `${url}#${fragment.replace(/[^!-~]+|["<>`]/g, encodeURIComponent)}`;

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

function facetsOf({ table }: Search, matches: Iterable<number>): SearchResult["facets"] {
  const byProfile = new Uint32Array(table.profiles.length);
  for (const slot of matches) byProfile[table.profile[slot]]++;
  const countsBy = (property: "host" | "language") => {
    const counts = new Map<string, number>();
    for (const [number, { [property]: value }] of table.profiles.entries()) {
      if (value && byProfile[number] > 0) counts.set(value, (counts.get(value) ?? 0) + byProfile[number]);
    }
    return commonest(counts);
  };
  return { site: countsBy("host"), language: countsBy("language") };
}
