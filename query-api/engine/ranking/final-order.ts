// The steps that compare pages with one another. They serve one index, and the candidates of several slices alike.
import type { PageTable } from "../page-table.js";
import type { SearchRequest } from "../types.js";
import type { Keyed } from "./best.js";
import { WEIGHTS } from "./weights.js";

/** How many pages of other sites may join those that are read closely. */
export const MOST_GUESTS = 3;

export type Pages = Pick<PageTable, "id" | "hostOf">;

export interface Bonuses {
  nearness: number;
  bestPlace: number;
  variety: number;
}

export const NO_BONUSES: Bonuses = { nearness: 0, bestPlace: 0, variety: 0 };

export interface Contender {
  slot: number;
  score: number;
  /** What the positions of its words, and the pages around it, could add to the score, and what they have added. */
  offered: Bonuses;
  bonuses: Bonuses;
}

/** The same pages are read closely whichever page of results is asked for, so paging is stable. */
export const bestCountOf = ({ sort }: SearchRequest): number => (sort === "date" ? 0 : WEIGHTS.closeReading);

/** The best pages of the sites that have none among the `best`, where they score above `least`. */
export function guestsOf(pages: Pages, { slots, keys, count }: Keyed, best: number[], least: number): number[] {
  if (best.length === count) return [];
  const hosts = best.map((slot) => pages.hostOf(slot));
  const places = new Map<string, number>();
  const isBetter = (a: number, b: number) => keys[a] - keys[b] || pages.id[slots[b]] - pages.id[slots[a]];
  for (let place = 0; place < count; place++) {
    if (keys[place] <= least) continue;
    const host = pages.hostOf(slots[place]);
    if (hosts.includes(host)) continue;
    const rival = places.get(host);
    if (rival === undefined || isBetter(place, rival) > 0) places.set(host, place);
  }
  return [...places.values()].sort((a, b) => isBetter(b, a)).map((place) => slots[place]);
}

/** The pages that get bonuses, and those after them that the request asks for. */
export function arrange(request: SearchRequest, top: number[], allGuests: number[]) {
  const [bestCount, end] = [bestCountOf(request), request.offset + request.limit];
  const guests = allGuests.slice(0, MOST_GUESTS);
  const first = top.slice(0, bestCount).concat(guests);
  const later = top.slice(bestCount, end).filter((slot) => !guests.includes(slot));
  return { first, deeper: later.slice(Math.max(0, request.offset - first.length), Math.max(0, end - first.length)) };
}

/** Bonuses are never negative, so these pages stay ahead of the deeper ones. */
export function withBonuses<Page extends Contender>(pages: Pages, first: Page[]): Page[] {
  const byScore = (a: Page, b: Page) => b.score - a.score || pages.id[a.slot] - pages.id[b.slot];
  for (const page of first) {
    page.bonuses = { nearness: page.offered.nearness, bestPlace: page.offered.bestPlace, variety: 0 };
    page.score += page.offered.nearness + page.offered.bestPlace;
  }
  const hosts: string[] = [];
  for (const page of first.sort(byScore)) {
    if (hosts.includes(pages.hostOf(page.slot))) continue;
    hosts.push(pages.hostOf(page.slot));
    page.bonuses.variety = page.offered.variety;
    page.score += page.offered.variety;
  }
  return hosts.length > 1 ? first.sort(byScore) : first;
}
