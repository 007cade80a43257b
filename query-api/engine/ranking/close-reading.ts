import { BOOKMARKED, CAPITALS, FIELD, FIELD_MASK, FLAGS_MASK } from "../../../schemas/records/tokens.js";
import type { Plan, Step } from "../query/plan.js";
import type { Catalog } from "../storage/catalog.js";
import { OTHER_FORM, READ_SHIFT } from "../storage/positions.js";
import { saturate } from "./formulas.js";
import { OccurrenceReader, scratch } from "./occurrences.js";
import { rowsBySegment } from "./selection.js";
import { byFlags, WEIGHTS } from "./weights.js";

const NEAR = 8;
/** A page's later occurrences of one form are not read. */
const MOST_OCCURRENCES = 500;
/** The best place is sought around this many of the page's most telling words. */
const PIVOTS = 2;
const TAGS = (1 << READ_SHIFT) - 1;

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
export function mostBonus({ steps, manner }: Plan): number {
  const perWeight =
    manner.adjacent + manner.near + manner.bestPlace * MOST_EMPHASIS + manner.dwelling + manner.signpost;
  return steps.reduce((sum, { weight }) => sum + weight * perWeight, 0);
}

/** How much an occurrence counts, by its flags, for a word that was typed in capitals or not. */
function worthTable(capitals: boolean): Float64Array {
  const emphasis = byFlags(WEIGHTS.emphasis);
  const otherCase = capitals ? WEIGHTS.lacksCapitals : WEIGHTS.hasCapitals;
  return Float64Array.from({ length: TAGS + 1 }, (_, tags) => {
    const form = tags & OTHER_FORM ? WEIGHTS.lookUp.otherForm : 1;
    return emphasis[tags & FLAGS_MASK] * form * (((tags & CAPITALS) !== 0) === capitals ? 1 : otherCase);
  });
}

const SIGNPOSTS: number[] = [FIELD.title, FIELD.heading, FIELD.shortHeading];
const IS_SIGNPOST = Uint8Array.from({ length: FLAGS_MASK + 1 }, (_, flags) =>
  Number(flags & BOOKMARKED || SIGNPOSTS.includes(flags & FIELD_MASK)),
);
const MOST_EMPHASIS = Math.max(...Object.values(WEIGHTS.emphasis));
const WORTH = Float64Array.from([...worthTable(false), ...worthTable(true)]);
const tableOf = ({ capitals }: Step) => (capitals ? TAGS + 1 : 0);
const worthOf = (occurrence: number, table: number) => WORTH[table | (occurrence & TAGS)];

/** The weight of the place around each of one word's occurrences. Only a hostile page has more, in all its forms. */
const places = new Float64Array(16 * MOST_OCCURRENCES);

/** Reads page after page for one query. Step `n`'s occurrences lie in `scratch` from `bounds[n]` to `bounds[n + 1]`. */
class Reader {
  private readonly steps: Step[];
  private readonly byWeight: number[];
  private readonly bounds: number[];

  constructor(private readonly plan: Plan) {
    const { steps } = plan;
    this.steps = steps;
    this.byWeight = steps.map((_, step) => step).sort((a, b) => steps[b].weight - steps[a].weight);
    this.bounds = new Array(steps.length + 1).fill(0);
  }

  read(words: OccurrenceReader[], row: number): Reading {
    const { steps, bounds } = this;
    for (let step = 0; step < steps.length; step++)
      bounds[step + 1] = words[step].read(row, bounds[step], MOST_OCCURRENCES);
    const reading = { nearness: 0, bestPlace: 0, position: 0 };
    for (let step = 1; step < steps.length; step++) reading.nearness += this.nearness(step);
    let bestShown = 0;
    for (let at = 0, pivots = 0; at < steps.length && pivots < PIVOTS; at++) {
      const step = this.byWeight[at];
      if (steps[step].isStopWord || bounds[step] === bounds[step + 1]) continue;
      bestShown = this.seekBestPlace(step, reading, bestShown);
      pivots++;
    }
    reading.bestPlace *= this.plan.manner.bestPlace;
    for (let step = 0; step < steps.length; step++) reading.bestPlace += this.prominence(step, reading.position);
    return reading;
  }

  /** Whether the page dwells on a word around its best place, and whether it has the word on a signpost. */
  private prominence(step: number, place: number): number {
    const table = tableOf(this.steps[step]);
    const from = (place - WEIGHTS.dwellingReach + 1) << READ_SHIFT;
    const to = (place + WEIGHTS.dwellingReach) << READ_SHIFT;
    let dwelling = 0;
    let signpost = 0;
    for (let at = this.bounds[step], end = this.bounds[step + 1]; at < end; at++) {
      const occurrence = scratch[at];
      if (occurrence >= from && occurrence < to) dwelling += Math.min(1, worthOf(occurrence, table));
      if (IS_SIGNPOST[occurrence & FLAGS_MASK]) signpost = Math.max(signpost, worthOf(occurrence, table));
    }
    const { manner } = this.plan;
    const sum =
      manner.dwelling * saturate(dwelling, WEIGHTS.dwellingSaturation) + manner.signpost * Math.min(1, signpost);
    return this.steps[step].weight * sum;
  }

  /** Of a word to the one before it in the query. */
  private nearness(step: number): number {
    const start = this.bounds[step - 1];
    const middle = this.bounds[step];
    const end = this.bounds[step + 1];
    if (start === middle) return 0;
    const before = this.steps[step - 1];
    const own = this.steps[step];
    const table = tableOf(own);
    let adjacent = 0;
    let near = 0;
    for (let at = middle, next = start; at < end; at++) {
      const position = scratch[at] >> READ_SHIFT;
      while (next < middle && scratch[next] >> READ_SHIFT < position) next++;
      const gap = next > start ? position - (scratch[next - 1] >> READ_SHIFT) : NEAR + 1;
      if (gap <= NEAR && gap <= own.place - before.place) adjacent += worthOf(scratch[at], table);
      if (gap <= NEAR || (next < middle && (scratch[next] >> READ_SHIFT) - position <= NEAR))
        near += worthOf(scratch[at], table);
    }
    const { manner } = this.plan;
    const closeness = manner.adjacent * saturate(adjacent, 1) + manner.near * saturate(near, 1);
    return (closeness * (before.weight + own.weight)) / 2;
  }

  /** Weighs the surroundings of each occurrence of one word. Returns the weight of the best that can be shown. */
  private seekBestPlace(pivot: number, reading: Reading, bestShownBefore: number): number {
    const { steps, bounds } = this;
    const start = bounds[pivot];
    const end = Math.min(bounds[pivot + 1], start + places.length);
    const { weight } = steps[pivot];
    const table = tableOf(steps[pivot]);
    for (let at = start; at < end; at++) places[at - start] = weight * worthOf(scratch[at], table);
    for (let step = 0; step < steps.length; step++) {
      if (step !== pivot && bounds[step] < bounds[step + 1]) this.addWeightAround(step, start, end);
    }
    let bestShown = bestShownBefore;
    for (let at = start; at < end; at++) {
      if (places[at - start] <= bestShown) continue;
      if (places[at - start] > reading.bestPlace) reading.bestPlace = places[at - start];
      if ((scratch[at] & FIELD_MASK) >= FIELD.title) continue;
      bestShown = places[at - start];
      reading.position = scratch[at] >> READ_SHIFT;
    }
    return bestShown;
  }

  /** What a word adds to some occurrences of another, by the better of its own nearest on either side. */
  private addWeightAround(step: number, start: number, end: number): void {
    const first = this.bounds[step];
    const last = this.bounds[step + 1] - 1;
    const table = tableOf(this.steps[step]);
    const reach = WEIGHTS.placeReach;
    const weight = this.steps[step].weight * reach;
    for (let at = start, next = first; at < end; at++) {
      const position = scratch[at] >> READ_SHIFT;
      while (next <= last && scratch[next] >> READ_SHIFT < position) next++;
      const before = scratch[Math.max(next - 1, first)];
      const after = scratch[Math.min(next, last)];
      const ofBefore = worthOf(before, table) / (reach + Math.abs(position - (before >> READ_SHIFT)));
      const ofAfter = worthOf(after, table) / (reach + Math.abs(position - (after >> READ_SHIFT)));
      // The greater of the two, with no branch.
      places[at - start] += (weight * (ofBefore + ofAfter + Math.abs(ofBefore - ofAfter))) / 2;
    }
  }
}

export function readClosely(plan: Plan, slots: number[], catalog: Catalog): Map<number, Reading> {
  const reader = new Reader(plan);
  const readings = new Map<number, Reading>();
  for (const [segment, rows] of rowsBySegment(catalog.shelves.pages, slots)) {
    const words = plan.steps.map(({ lists }) => new OccurrenceReader(segment, lists));
    for (const row of rows) readings.set(segment.slots[row], reader.read(words, row));
  }
  return readings;
}
