import { best, bringForward, type Keyed } from "./best.js";

// Finding the best of the pages that pass a costly test, such as having a phrase.

/** No more pages than this are tested for a count, and no more than this for the best. */
const MOST_TESTS = 50_000;
const BATCH = 2048;

/** Gives those of some pages that pass, in the same order. */
type Test = (slots: number[]) => number[];

export function subset({ slots, keys, count }: Keyed, keeps: (slot: number) => boolean): Keyed {
  const kept = { slots: new Int32Array(count), keys: new Float64Array(count), count: 0 };
  for (let at = 0; at < count; at++) {
    if (!keeps(slots[at])) continue;
    kept.slots[kept.count] = slots[at];
    kept.keys[kept.count++] = keys[at];
  }
  return kept;
}

export const bestSlots = (found: Keyed, ties: Float64Array, count: number): number[] =>
  best(found, ties, count).map((place) => found.slots[place]);

/** The best that pass. It tests the best pages first, in growing batches, until enough have passed. */
export function bestPassing(found: Keyed, ties: Float64Array, enough: number, test: Test, share = 1 / 4): number[] {
  const passing = new Set<number>();
  const places = new Int32Array(found.count);
  for (let place = 0; place < places.length; place++) places[place] = place;
  const most = Math.min(found.count, MOST_TESTS);
  for (let done = 0; done < most && passing.size < enough; ) {
    const end = Math.min(most, 4 * done || Math.ceil(enough / share));
    bringForward(places, done, end, found, ties);
    for (const slot of test(Array.from(places.subarray(done, end).sort(), (place) => found.slots[place])))
      passing.add(slot);
    done = end;
  }
  return bestSlots(
    subset(found, (slot) => passing.has(slot)),
    ties,
    passing.size,
  );
}

/** The best that pass, and up to about `counted` of all that do, which are sought in the order of the files. */
export function sift(found: Keyed, ties: Float64Array, depth: number, counted: number, test: Test) {
  const some = new Set<number>();
  let done = 0;
  for (; done < Math.min(found.count, MOST_TESTS) && some.size < counted; done += BATCH)
    for (const slot of test(Array.from(found.slots.subarray(done, Math.min(found.count, done + BATCH)))))
      some.add(slot);
  if (done >= found.count) {
    const all = subset(found, (slot) => some.has(slot));
    return { top: bestSlots(all, ties, depth), some };
  }
  const top = bestPassing(found, ties, depth, test, (some.size + 1) / (2 * done));
  for (const slot of top) some.add(slot);
  return { top, some };
}
