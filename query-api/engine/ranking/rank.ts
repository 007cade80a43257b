import { type Plan, TOPIC_BIT } from "../query/plan.js";
import type { Snippets } from "../results/snippets.js";
import { EXACT_TOTAL, type SearchRequest } from "../types.js";
import type { Keyed } from "./best.js";
import { type Reading, readClosely, UNREAD } from "./close-reading.js";
import { arrange, bestCountOf, type Contender, guestsOf, NO_BONUSES, withBonuses } from "./final-order.js";
import { saturate } from "./formulas.js";
import { type Merge, match } from "./matcher.js";
import { hasPhrases, pagesWith, passingPhrases } from "./phrases.js";
import { bestPassing, bestSlots, sift, subset } from "./sifting.js";
import { WEIGHTS } from "./weights.js";

/** More milliseconds than any date has. */
const ALL_TIME = 2 ** 48;
const NO_MATCHES = new Int32Array(0);

/** One search's parts. */
export interface Search extends Merge {
  request: SearchRequest;
  snippets: Snippets;
}

export interface Ranked extends Contender {
  /** Its words, and the sum of their scores. */
  mask: number;
  sum: number;
  /** What having the query's words in a row has added to the score. */
  saying: number;
  /** Where the snippet should come from. */
  position: number;
}

export interface Ranking {
  /** The pages from `offset`, up to `limit` of them. */
  pages: Ranked[];
  total: number;
  /** Every match, where the request asks for facets. */
  matches: Int32Array;
}

export function rank(search: Search): Ranking {
  const { request, table } = search;
  const { top, guests = [], read, total, matches } = shortlist(search);
  const { first, deeper } = arrange(request, top, guests);
  const ranked = read(request.offset < first.length ? first.concat(deeper) : deeper);
  const shown = withBonuses(table, first.map(ranked)).slice(request.offset, request.offset + request.limit);
  return { pages: shown.concat(deeper.map(ranked)), total, matches };
}

/** The best matches before any bonus, and their guests where the query allows some. */
export function shortlist(search: Search) {
  const { request, plan, table } = search;
  const byDate = request.sort === "date";
  const bestCount = bestCountOf(request);
  const depth = Math.max(request.offset + request.limit, bestCount);

  const mayPrune = !byDate && !hasPhrases(plan) && !plan.saying;
  const found = match(search, mayPrune ? depth : undefined, request.facets ?? false);
  if (byDate) keyByDate(search, found);
  const counted = request.facets ? Number.POSITIVE_INFINITY : EXACT_TOTAL + 1;
  const checked = hasPhrases(plan)
    ? sift(found, table.id, depth, counted, (slots) => passingPhrases(plan, slots, table.catalog))
    : undefined;
  const sayers = new Set(byDate ? [] : bestSayers(search, found, depth));
  const others = checked?.top ?? bestSlots(found, table.id, depth);
  const top = sayers.size === 0 ? others : [...sayers, ...others.filter((slot) => !sayers.has(slot))];
  return {
    top: top.slice(0, depth),
    guests: byDate || checked || plan.saying ? undefined : guestsBeside(search, found, top.slice(0, bestCount)),
    total: checked?.some.size ?? found.total,
    matches: request.facets && checked ? Int32Array.from(checked.some) : (found.all ?? NO_MATCHES),
    /** Reads these pages closely. Any other is then offered no bonus for its positions. */
    read(slots: number[]) {
      const readings = readClosely(plan, slots, table.catalog);
      return (slot: number) => scored(search, slot, readings.get(slot) ?? UNREAD, sayers.has(slot));
    },
  };
}

function guestsBeside({ table, scorer, tally }: Search, found: Keyed, best: number[]): number[] {
  const last = best.at(-1);
  if (last === undefined) return [];
  const least = scorer.nearly(scorer.score(tally.sumOf(last), tally.maskOf(last), scorer.standing(last)));
  return guestsOf(table, found, best, least);
}

/** Links to a page are places too: one that says the whole query, or any for a page that has the words nowhere else. */
function leastPlace({ steps, manner }: Plan, mask: number, reading: Reading): number {
  if (mask & TOPIC_BIT) {
    const perWeight = manner.bestPlace * WEIGHTS.topicEmphasis + manner.signpost;
    return perWeight * steps.reduce((sum, { weight }) => sum + weight, 0);
  }
  if (reading.bestPlace > 0 || reading === UNREAD || steps.length === 0) return 0;
  const oneMention = manner.bestPlace + manner.dwelling * saturate(1, WEIGHTS.dwellingSaturation);
  const isLinked = steps.some(({ bit }) => mask & bit);
  return oneMention * (isLinked ? 1 : WEIGHTS.standInEmphasis) * Math.min(...steps.map(({ weight }) => weight));
}

function scored({ plan, scorer, tally }: Search, slot: number, reading: Reading, isSayer: boolean): Ranked {
  const mask = tally.maskOf(slot);
  const sum = tally.sumOf(slot);
  const standing = scorer.standing(slot);
  const saying = isSayer ? scorer.lead + scorer.mostScore : 0;
  const factor = scorer.matchFactor(mask) * standing;
  const nearness = factor * reading.nearness;
  const bestPlace = factor * Math.max(reading.bestPlace, leastPlace(plan, mask, reading));
  return {
    slot,
    mask,
    sum,
    saying,
    score: scorer.score(sum, mask, standing) + saying,
    offered: { nearness, bestPlace, variety: WEIGHTS.variety * (sum * factor + nearness + bestPlace) },
    bonuses: NO_BONUSES,
    position: reading.position,
  };
}

/** Pages with every word lead. Among them and among the rest, the newest come first, and the undated last, by score. */
export const dateKeyOf = ({ table, scorer }: Search, slot: number, mask: number, score: number, now: number): number =>
  (table.publishedBy(slot, now) || score - ALL_TIME / 2) + (scorer.matchFactor(mask) === 1 ? ALL_TIME : 0);

function keyByDate(search: Search, { slots, keys, count }: Keyed): void {
  const now = Date.now();
  for (let at = 0; at < count; at++) {
    keys[at] = dateKeyOf(search, slots[at], search.tally.maskOf(slots[at]), keys[at], now);
  }
}

function bestSayers({ plan, table, tally }: Search, found: Keyed, depth: number): number[] {
  const { saying } = plan;
  if (!saying) return [];
  const likely = subset(found, (slot) => (tally.maskOf(slot) & saying.mask) === saying.mask);
  return bestPassing(likely, table.id, depth, (some) => {
    const holders = pagesWith(saying.phrase, passingPhrases(plan, some, table.catalog), table.catalog);
    return some.filter((slot) => holders.has(slot));
  });
}
