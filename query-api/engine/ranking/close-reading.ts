import { FIELD, FIELD_MASK, PIECE, POSITION_SHIFT } from "../../../schemas/records/tokens.js";
import type { Step } from "../query/plan.js";
import type { Catalog } from "../storage/catalog.js";
import { saturate } from "./formulas.js";
import { Selection } from "./selection.js";
import { WEIGHTS } from "./weights.js";

/** An occurrence is tagged with its step and with whether it is the typed form, below its own bits. */
const EXACT = 32;
const TAG_BITS = 6;
const NEAR = 8;
const NEVER = -1e9;
/** A page's later occurrences of one form are not read. */
const MOST_OCCURRENCES = 2000;

/** What the positions of the query's words say of a page. */
export interface Reading {
  /** In the units of the words' own scores. */
  nearness: number;
  bestPlace: number;
  /** Where the snippet should come from. */
  position: number;
}

export const UNREAD: Reading = { nearness: 0, bestPlace: 0, position: 0 };

/** No reading's bonuses add up to more. */
export function mostBonus(steps: Step[]): number {
  const perWeight = WEIGHTS.adjacent + WEIGHTS.near + WEIGHTS.bestPlace * Math.max(...Object.values(WEIGHTS.emphasis));
  return steps.reduce((sum, { weight }) => sum + weight * perWeight, 0);
}

/** How much a word says about the place where it stands, by its flags. */
function emphasisTable(): number[] {
  const table: number[] = [];
  for (const [name, field] of Object.entries(FIELD)) {
    table[field] = WEIGHTS.emphasis[name as keyof typeof FIELD];
    table[field | PIECE] = table[field] * WEIGHTS.piece;
  }
  return table;
}

export function readClosely(steps: Step[], slots: number[], catalog: Catalog): Map<number, Reading> {
  const selection = new Selection(catalog, slots);
  const occurrences = new Map<number, number[]>();
  for (const slot of slots) occurrences.set(slot, []);
  for (const [step, { lists }] of steps.entries()) {
    for (const list of lists) {
      selection.merge(list, (slot, posting) => {
        posting.readOccurrences(
          occurrences.get(slot) as number[],
          1 << TAG_BITS,
          step | (list.exact ? EXACT : 0),
          MOST_OCCURRENCES,
        );
      });
    }
  }
  const emphasis = emphasisTable();
  const readings = new Map<number, Reading>();
  for (const [slot, own] of occurrences) readings.set(slot, read(steps, new Uint32Array(own).sort(), emphasis));
  return readings;
}

function read(steps: Step[], occurrences: Uint32Array, emphasis: number[]): Reading {
  const count = steps.length;
  /** For each step: where it was last seen and how much that counted, and how often it followed the step before it. */
  const lastAt = new Array<number>(count).fill(NEVER);
  const lastWorth = new Array<number>(count).fill(0);
  const adjacent = new Array<number>(count).fill(0);
  const near = new Array<number>(count).fill(0);
  let [bestPlace, bestShown, shownAt] = [0, 0, 0];

  for (const tagged of occurrences) {
    const step = tagged & (EXACT - 1);
    const flags = (tagged >>> TAG_BITS) & (PIECE | FIELD_MASK);
    const position = tagged >>> (TAG_BITS + POSITION_SHIFT);
    const worth = emphasis[flags] * (tagged & EXACT ? 1 : WEIGHTS.otherForm);
    if (step > 0) {
      const gap = position - lastAt[step - 1];
      if (gap > 0 && gap <= steps[step].place - steps[step - 1].place) adjacent[step] += worth;
      if (gap <= NEAR) near[step] += worth;
    }
    if (step + 1 < count && position - lastAt[step + 1] <= NEAR) near[step + 1] += worth;

    const fading = (other: number) => WEIGHTS.placeReach / (WEIGHTS.placeReach + position - lastAt[other]);
    if (worth >= lastWorth[step] * fading(step)) {
      lastAt[step] = position;
      lastWorth[step] = worth;
    }
    let place = 0;
    for (let other = 0; other < count; other++) place += steps[other].weight * lastWorth[other] * fading(other);
    bestPlace = Math.max(bestPlace, place);
    if ((flags & FIELD_MASK) < FIELD.title && place > bestShown && !steps[step].isStopWord)
      [bestShown, shownAt] = [place, position];
  }

  let nearness = 0;
  for (let step = 1; step < count; step++) {
    const weight = (steps[step - 1].weight + steps[step].weight) / 2;
    nearness += weight * (WEIGHTS.adjacent * saturate(adjacent[step], 1) + WEIGHTS.near * saturate(near[step], 1));
  }
  return { nearness, bestPlace: WEIGHTS.bestPlace * bestPlace, position: shownAt };
}
