import type { PageTable } from "../page-table.js";
import type { Filter } from "../query/filter.js";
import type { Plan } from "../query/plan.js";
import type { SearchRequest } from "../types.js";
import { best, type Keyed } from "./best.js";
import { type Reading, readClosely, UNREAD } from "./close-reading.js";
import { EXACT_TOTAL, type Matcher } from "./matcher.js";
import { hasPhrases, pagesWith, passingPhrases } from "./phrases.js";
import type { Scorer } from "./scorer.js";
import { WEIGHTS } from "./weights.js";

/** Phrases are checked on the best candidates first, and on no more than this many. */
const MOST_PHRASE_CHECKS = 50_000;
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
  /** What the positions of the words, and the pages around it, added to the score. */
  bonuses: { saying: number; nearness: number; bestPlace: number; variety: number };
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

  const mayPrune = !byDate && !request.facets && !hasPhrases(plan) && !plan.saying;
  const found = matcher.match(plan, filter, scorer, mayPrune ? depth : undefined);
  if (byDate) keyByDate(search, found);
  const enough = request.facets ? MOST_PHRASE_CHECKS : Math.max(depth, EXACT_TOTAL + 1);
  const checked = hasPhrases(plan)
    ? bestPassing(found, table, enough, (slots) => passingPhrases(plan, slots, table.catalog))
    : undefined;
  const sayers = new Set(byDate ? [] : bestSayers(search, found, depth));
  const others = checked ?? best(found, table.id, depth).map((place) => found.slots[place]);
  const top = [...sayers, ...others.filter((slot) => !sayers.has(slot))].slice(0, depth);

  const toRead = top.filter((_, at) => (at < readCount ? request.offset < readCount : at >= request.offset));
  const readings = readClosely(plan, toRead, table.catalog);
  const ranked = (slot: number): Ranked => {
    const saying = sayers.has(slot) ? scorer.lead + scorer.mostScore : 0;
    return {
      slot,
      score: scorer.score(matcher.wordsScoreOf(slot), matcher.maskOf(slot), scorer.standing(slot)) + saying,
      bonuses: { saying, nearness: 0, bestPlace: 0, variety: 0 },
      position: (readings.get(slot) ?? UNREAD).position,
    };
  };
  const closelyRead = addBonuses(search, top.slice(0, readCount).map(ranked), readings);
  const deeper = top.slice(Math.max(readCount, request.offset), end).map(ranked);
  return {
    pages: closelyRead.slice(request.offset, end).concat(deeper),
    total: checked?.length ?? found.total,
    matches: checked ?? found.slots,
  };
}

/** Pages with every word lead. Among them and among the rest, the newest come first, and the undated last, by score. */
function keyByDate({ table, scorer, matcher }: Search, { slots, keys }: Keyed): void {
  const now = Date.now();
  for (let at = 0; at < slots.length; at++) {
    const isComplete = scorer.matchFactor(matcher.maskOf(slots[at])) === 1;
    keys[at] = (table.publishedBy(slots[at], now) || keys[at] - ALL_TIME / 2) + (isComplete ? ALL_TIME : 0);
  }
}

function bestSayers({ plan, table, matcher }: Search, found: Keyed, depth: number): number[] {
  const { saying } = plan;
  if (!saying) return [];
  const hasWords = (at: number) => (matcher.maskOf(found.slots[at]) & saying.mask) === saying.mask;
  const { slots, keys } = found;
  const likely = {
    slots: slots.filter((_, at) => hasWords(at)),
    keys: keys.subarray(0, slots.length).filter((_, at) => hasWords(at)),
  };
  return bestPassing(likely, table, depth, (some) => {
    const holders = pagesWith(saying.phrase, passingPhrases(plan, some, table.catalog), table.catalog);
    return some.filter((slot) => holders.has(slot));
  });
}

/** The matches that pass a costly test, best first, until there are enough. */
function bestPassing(found: Keyed, table: PageTable, enough: number, test: (slots: number[]) => number[]): number[] {
  let passing: number[] = [];
  for (let done = 0; done < Math.min(found.slots.length, MOST_PHRASE_CHECKS) && passing.length < enough; ) {
    // As many as the share that has passed so far promises to need, and some more.
    const wanted = Math.ceil(1.25 * enough * (done === 0 ? 1 : done / (passing.length + 1)));
    const batch = best(found, table.id, Math.min(Math.max(wanted, 2 * done), MOST_PHRASE_CHECKS)).slice(done);
    passing = passing.concat(test(batch.map((place) => found.slots[place])));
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
