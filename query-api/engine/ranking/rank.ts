import type { PageTable } from "../page-table.js";
import type { Filter } from "../query/filter.js";
import type { Plan } from "../query/plan.js";
import type { SearchRequest } from "../types.js";
import { best } from "./best.js";
import { type Reading, readClosely, UNREAD } from "./close-reading.js";
import { EXACT_TOTAL, type Matcher } from "./matcher.js";
import { hasPhrases, passingPhrases } from "./phrases.js";
import type { Scorer } from "./scorer.js";
import { WEIGHTS } from "./weights.js";

/** Phrases are checked on the best candidates first, and on no more than this many. */
const MOST_PHRASE_CHECKS = 20_000;
const PHRASE_BATCH = 1200;
const VARIED_PER_SITE = 2;
/** More milliseconds than any date has. */
const ALL_TIME = 2 ** 48;

/** One search's parts. */
export interface Search {
  request: SearchRequest;
  plan: Plan;
  filter: Filter;
  scorer: Scorer;
  matcher: Matcher;
  table: PageTable;
}

export interface Ranked {
  slot: number;
  score: number;
  /** What the close reading added to the score. */
  bonuses: { nearness: number; bestPlace: number; variety: number };
  /** Where the snippet should come from. */
  position: number;
}

export interface Ranking {
  /** The pages from `offset`, up to `limit` of them. */
  pages: Ranked[];
  total: number;
  /** Every match, where the request asks for facets. */
  matches: Iterable<number>;
}

export function rank(search: Search): Ranking {
  const { request, plan, filter, scorer, matcher, table } = search;
  const end = request.offset + request.limit;
  const byDate = request.sort === "date";
  // The same pages are read closely whichever page of results is asked for, so paging is stable.
  const readCount = byDate ? 0 : WEIGHTS.closeReading;
  const depth = Math.max(end, readCount);
  const scoreOf = (slot: number) =>
    scorer.score(matcher.wordsScoreOf(slot), matcher.maskOf(slot), scorer.standing(slot));
  const now = Date.now();
  const dateKey = (slot: number) =>
    table.publishedBy(slot, now) + (scorer.matchFactor(matcher.maskOf(slot)) === 1 ? ALL_TIME : 0);
  const keyOf = byDate
    ? (slot: number) => (table.publishedBy(slot, now) ? dateKey(slot) : dateKey(slot) - ALL_TIME / 2 + scoreOf(slot))
    : scoreOf;

  const mayPrune = !byDate && !request.facets && !hasPhrases(plan);
  const found = matcher.match(plan, filter, scorer, mayPrune ? depth : undefined);
  const checked = hasPhrases(plan) ? checkPhrases(search, found.slots, keyOf, depth) : undefined;
  const top = checked?.slice(0, depth) ?? best(found.slots, keyOf, table.id, depth);

  const toRead = top.filter((_, at) => (at < readCount ? request.offset < readCount : at >= request.offset));
  const readings = readClosely(plan.steps, toRead, table.catalog);
  const pages = top.map(
    (slot): Ranked => ({
      slot,
      score: scoreOf(slot),
      bonuses: { nearness: 0, bestPlace: 0, variety: 0 },
      position: (readings.get(slot) ?? UNREAD).position,
    }),
  );
  const closelyRead = addBonuses(search, pages.slice(0, readCount), readings);
  return {
    pages: [...closelyRead, ...pages.slice(readCount)].slice(request.offset, end),
    total: checked?.length ?? found.total,
    matches: checked ?? found.slots,
  };
}

/** The matches that pass, best first, until there are enough to show and to count. */
function checkPhrases(
  { plan, table, request }: Search,
  slots: Int32Array,
  keyOf: (slot: number) => number,
  depth: number,
): number[] {
  const enough = request.facets ? MOST_PHRASE_CHECKS : Math.max(depth, EXACT_TOTAL + 1);
  const passing: number[] = [];
  for (let done = 0; done < Math.min(slots.length, MOST_PHRASE_CHECKS) && passing.length < enough; ) {
    const batch = best(slots, keyOf, table.id, Math.min(4 * done || PHRASE_BATCH, MOST_PHRASE_CHECKS)).slice(done);
    passing.push(...passingPhrases(plan, batch, table.catalog));
    done += batch.length;
  }
  return passing;
}

/** Bonuses are never negative, so these pages stay ahead of those that were not read. */
function addBonuses({ scorer, matcher, table }: Search, pages: Ranked[], readings: Map<number, Reading>): Ranked[] {
  const byScore = (a: Ranked, b: Ranked) => b.score - a.score || table.id[a.slot] - table.id[b.slot];
  const factorOf = (slot: number) => scorer.matchFactor(matcher.maskOf(slot)) * scorer.standing(slot);
  for (const page of pages) {
    const { nearness, bestPlace } = readings.get(page.slot) ?? UNREAD;
    const factor = factorOf(page.slot);
    page.bonuses.nearness = factor * nearness;
    page.bonuses.bestPlace = factor * bestPlace;
    page.score += factor * (nearness + bestPlace);
  }
  const seen = new Map<string, number>();
  for (const page of pages.sort(byScore)) {
    const { host } = table.profiles[table.profile[page.slot]];
    const before = seen.get(host) ?? 0;
    seen.set(host, before + 1);
    if (before >= VARIED_PER_SITE) continue;
    const { nearness, bestPlace } = page.bonuses;
    page.bonuses.variety =
      WEIGHTS.variety * (matcher.wordsScoreOf(page.slot) * factorOf(page.slot) + nearness + bestPlace);
    page.score += page.bonuses.variety;
  }
  return pages.sort(byScore);
}
