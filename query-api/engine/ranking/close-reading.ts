import { BOOKMARKED, CAPITALS, FIELD, FIELD_MASK, FLAGS_MASK } from "../../../schemas/records/tokens.js";
import type { Plan, Step } from "../query/plan.js";
import type { Catalog } from "../storage/catalog.js";
import { OTHER_FORM, READ_SHIFT } from "../storage/postings.js";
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
const WORTH = [worthTable(false), worthTable(true)];
const worthOf = ({ capitals }: Step) => WORTH[capitals ? 1 : 0];

/** Reads page after page for one query. Step `n`'s occurrences lie in `scratch` from `bounds[n]` to `bounds[n + 1]`. */
class Reader {
  private readonly steps: Step[];
  private readonly byWeight: number[];
  private readonly bounds: number[];
  private readonly reached: number[];

  constructor(private readonly plan: Plan) {
    const { steps } = plan;
    this.steps = steps;
    this.byWeight = steps.map((_, step) => step).sort((a, b) => steps[b].weight - steps[a].weight);
    this.bounds = new Array(steps.length + 1).fill(0);
    this.reached = new Array(steps.length).fill(0);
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
    const { occurrences } = scratch;
    const worth = worthOf(this.steps[step]);
    const from = (place - WEIGHTS.dwellingReach + 1) << READ_SHIFT;
    const to = (place + WEIGHTS.dwellingReach) << READ_SHIFT;
    let dwelling = 0;
    let signpost = 0;
    for (let at = this.bounds[step], end = this.bounds[step + 1]; at < end; at++) {
      const occurrence = occurrences[at];
      if (occurrence >= from && occurrence < to) dwelling += Math.min(1, worth[occurrence & TAGS]);
      if (IS_SIGNPOST[occurrence & FLAGS_MASK]) signpost = Math.max(signpost, worth[occurrence & TAGS]);
    }
    const { manner } = this.plan;
    const sum =
      manner.dwelling * saturate(dwelling, WEIGHTS.dwellingSaturation) + manner.signpost * Math.min(1, signpost);
    return this.steps[step].weight * sum;
  }

  /** Of a word to the one before it in the query. */
  private nearness(step: number): number {
    const { occurrences } = scratch;
    const [start, middle, end] = [this.bounds[step - 1], this.bounds[step], this.bounds[step + 1]];
    if (start === middle) return 0;
    const [before, own] = [this.steps[step - 1], this.steps[step]];
    const worth = worthOf(own);
    let adjacent = 0;
    let near = 0;
    for (let at = middle, next = start; at < end; at++) {
      const position = occurrences[at] >> READ_SHIFT;
      while (next < middle && occurrences[next] >> READ_SHIFT < position) next++;
      const gap = next > start ? position - (occurrences[next - 1] >> READ_SHIFT) : NEAR + 1;
      if (gap <= NEAR && gap <= own.place - before.place) adjacent += worth[occurrences[at] & TAGS];
      if (gap <= NEAR || (next < middle && (occurrences[next] >> READ_SHIFT) - position <= NEAR))
        near += worth[occurrences[at] & TAGS];
    }
    const { manner } = this.plan;
    const closeness = manner.adjacent * saturate(adjacent, 1) + manner.near * saturate(near, 1);
    return (closeness * (before.weight + own.weight)) / 2;
  }

  /** Weighs the surroundings of each occurrence of one word. Returns the weight of the best that can be shown. */
  private seekBestPlace(pivot: number, reading: Reading, bestShownBefore: number): number {
    const { steps, bounds, reached } = this;
    const { occurrences } = scratch;
    const worth = worthOf(steps[pivot]);
    let bestShown = bestShownBefore;
    for (let step = 0; step < steps.length; step++) reached[step] = bounds[step];
    for (let at = bounds[pivot]; at < bounds[pivot + 1]; at++) {
      const position = occurrences[at] >> READ_SHIFT;
      let place = steps[pivot].weight * worth[occurrences[at] & TAGS];
      for (let step = 0; step < steps.length; step++) {
        if (step !== pivot && bounds[step] < bounds[step + 1]) place += this.weightAround(step, position);
      }
      if (place > reading.bestPlace) reading.bestPlace = place;
      if (place > bestShown && (occurrences[at] & FIELD_MASK) < FIELD.title) {
        bestShown = place;
        reading.position = position;
      }
    }
    return bestShown;
  }

  /** What a word adds to a position, by the better of its nearest occurrences on either side. */
  private weightAround(step: number, position: number): number {
    const { occurrences } = scratch;
    const end = this.bounds[step + 1];
    const worth = worthOf(this.steps[step]);
    let next = this.reached[step];
    while (next < end && occurrences[next] >> READ_SHIFT < position) next++;
    this.reached[step] = next;
    let most = 0;
    for (let at = Math.max(next - 1, this.bounds[step]); at <= next && at < end; at++) {
      const distance = Math.abs((occurrences[at] >> READ_SHIFT) - position);
      const faded = worth[occurrences[at] & TAGS] / (WEIGHTS.placeReach + distance);
      if (faded > most) most = faded;
    }
    return this.steps[step].weight * WEIGHTS.placeReach * most;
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
