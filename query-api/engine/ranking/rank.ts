import type { PageTable } from "../page-table.js";
import type { SearchRequest } from "../types.js";
import { best, type Keyed } from "./best.js";
import { type Reading, readClosely, UNREAD } from "./close-reading.js";
import { EXACT_TOTAL, type Merge, match } from "./matcher.js";
import { hasPhrases, pagesWith, passingPhrases } from "./phrases.js";
import { WEIGHTS } from "./weights.js";

/** Phrases are checked on the best candidates first, and on no more than this many. */
const MOST_PHRASE_CHECKS = 50_000;
/** How many pages of other sites may join those that are read closely. */
const MOST_GUESTS = 3;
/** More milliseconds than any date has. */
const ALL_TIME = 2 ** 48;

/** One search's parts. */
export interface Search extends Merge {
  request: SearchRequest;
}

export interface Ranked {
  slot: number;
  score: number;
  /** Its words, and the sum of their scores. */
  mask: number;
  sum: number;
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
  const { request, plan, scorer, tally, table } = search;
  const end = request.offset + request.limit;
  const byDate = request.sort === "date";
  // The same pages are read closely whichever page of results is asked for, so paging is stable.
  const bestCount = byDate ? 0 : WEIGHTS.closeReading;
  const depth = Math.max(end, bestCount);

  const mayPrune = !byDate && !request.facets && !hasPhrases(plan) && !plan.saying;
  const found = match(search, mayPrune ? depth : undefined);
  if (byDate) keyByDate(search, found);
  const enough = request.facets ? MOST_PHRASE_CHECKS : Math.max(depth, EXACT_TOTAL + 1);
  const checked = hasPhrases(plan)
    ? bestPassing(found, table, enough, (slots) => passingPhrases(plan, slots, table.catalog))
    : undefined;
  const sayers = new Set(byDate ? [] : bestSayers(search, found, depth));
  const others = checked ?? best(found, table.id, depth).map((place) => found.slots[place]);
  const top = sayers.size === 0 ? others : [...sayers, ...others.filter((slot) => !sayers.has(slot))];
  const guests = byDate || checked || plan.saying ? [] : guestsOf(search, found, top.slice(0, bestCount));
  const first = top.slice(0, bestCount).concat(guests);
  const later = top.slice(bestCount, depth).filter((slot) => !guests.includes(slot));
  const deeper = later.slice(Math.max(0, request.offset - first.length), Math.max(0, end - first.length));

  const readings = readClosely(plan, request.offset < first.length ? first.concat(deeper) : deeper, table.catalog);
  const ranked = (slot: number): Ranked => {
    const saying = sayers.has(slot) ? scorer.lead + scorer.mostScore : 0;
    const mask = tally.maskOf(slot);
    const sum = tally.sumOf(slot);
    return {
      slot,
      score: scorer.score(sum, mask, scorer.standing(slot)) + saying,
      mask,
      sum,
      bonuses: { saying, nearness: 0, bestPlace: 0, variety: 0 },
      position: (readings.get(slot) ?? UNREAD).position,
    };
  };
  return {
    pages: addBonuses(search, first.map(ranked), readings).slice(request.offset, end).concat(deeper.map(ranked)),
    total: checked?.length ?? found.total,
    matches: checked ?? found.slots,
  };
}

/** The best pages of the sites that have none among the best, where they come near. */
function guestsOf({ table, scorer, tally }: Search, { slots, keys }: Keyed, top: number[]): number[] {
  if (top.length === slots.length) return [];
  const last = top[top.length - 1];
  const least = scorer.nearly(scorer.score(tally.sumOf(last), tally.maskOf(last), scorer.standing(last)));
  const hosts = new Set(top.map((slot) => table.hostOf(slot)));
  const places = new Map<string, number>();
  const isBetter = (a: number, b: number) => keys[a] - keys[b] || table.id[slots[b]] - table.id[slots[a]];
  for (let place = 0; place < slots.length; place++) {
    if (keys[place] <= least) continue;
    const host = table.hostOf(slots[place]);
    const rival = places.get(host);
    if (!hosts.has(host) && (rival === undefined || isBetter(place, rival) > 0)) places.set(host, place);
  }
  const inOrder = [...places.values()].sort((a, b) => isBetter(b, a));
  return inOrder.slice(0, MOST_GUESTS).map((place) => slots[place]);
}

/** Pages with every word lead. Among them and among the rest, the newest come first, and the undated last, by score. */
function keyByDate({ table, scorer, tally }: Search, { slots, keys }: Keyed): void {
  const now = Date.now();
  for (let at = 0; at < slots.length; at++) {
    const isComplete = scorer.matchFactor(tally.maskOf(slots[at])) === 1;
    keys[at] = (table.publishedBy(slots[at], now) || keys[at] - ALL_TIME / 2) + (isComplete ? ALL_TIME : 0);
  }
}

function bestSayers({ plan, table, tally }: Search, found: Keyed, depth: number): number[] {
  const { saying } = plan;
  if (!saying) return [];
  const hasWords = (at: number) => (tally.maskOf(found.slots[at]) & saying.mask) === saying.mask;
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
function addBonuses({ scorer, table }: Search, pages: Ranked[], readings: Map<number, Reading>): Ranked[] {
  const byScore = (a: Ranked, b: Ranked) => b.score - a.score || table.id[a.slot] - table.id[b.slot];
  const factorOf = ({ slot, mask }: Ranked) => scorer.matchFactor(mask) * scorer.standing(slot);
  for (const page of pages) {
    const { nearness, bestPlace } = readings.get(page.slot) ?? UNREAD;
    const factor = factorOf(page);
    page.bonuses.nearness = factor * nearness;
    page.bonuses.bestPlace = factor * bestPlace;
    page.score += factor * (nearness + bestPlace);
  }
  const hosts: string[] = [];
  for (const page of pages.sort(byScore)) {
    if (hosts.includes(table.hostOf(page.slot))) continue;
    hosts.push(table.hostOf(page.slot));
    const { nearness, bestPlace } = page.bonuses;
    page.bonuses.variety = WEIGHTS.variety * (page.sum * factorOf(page) + nearness + bestPlace);
    page.score += page.bonuses.variety;
  }
  return hosts.length > 1 ? pages.sort(byScore) : pages;
}
