import { MAX_WORDS, type PlannedWord } from "../query/plan.js";
import { withRoom } from "../storage/bytes.js";
import { countsUpTo, totalOf } from "./leaders.js";
import type { Merge } from "./matcher.js";
import { DOUBT, SLOTS_A_PEAK, stepOf } from "./strengths.js";
import { Threshold } from "./threshold.js";

// Two pages' weighted steps are summed in the halves of one integer. A half's top bit is set if it reaches a mark.
const [LOW_BYTES, BOTH_HALVES, TOP_BIT, TOP_BITS] = [0x00ff00ff, 0x00010001, 0x8000, 0x80008000 | 0];
/** The words' weights are whole parts of this, so that no sum of steps reaches the top bit by itself. */
const ALL_PARTS = 128;

// Searches are synchronous, and share these. The first two are by common word.
const starts = new Int32Array(MAX_WORDS);
const parts = new Int32Array(MAX_WORDS);
let slots = new Int32Array(0);
let ceilings = new Float64Array(0);
let matches = new Int32Array(0);

const lowestBitOf = (bits: number) => 31 - Math.clz32(bits & -bits);

/** The next four bytes of which some have so many weighted steps, times 16, plus a bit for each of those. */
function nextReaching(needed: number, fours: Int32Array, words: number, from: number, end: number): number {
  const mark = Math.imul(TOP_BIT - needed, BOTH_HALVES);
  for (let four = from; four < end; four++) {
    let even = mark;
    let odd = mark;
    for (let at = 0; at < words; at++) {
      const bytes = fours[((starts[at] >> 2) + four) | 0];
      even = (even + Math.imul(bytes & LOW_BYTES, parts[at])) | 0;
      odd = (odd + Math.imul((bytes >> 8) & LOW_BYTES, parts[at])) | 0;
    }
    if ((even | odd) & TOP_BITS)
      return (four << 4) | ((even >> 15) & 1) | ((odd >> 14) & 2) | ((even >> 29) & 4) | ((odd >> 28) & 8);
  }
  return end << 4;
}

/** Fills `matches` with the visible pages that have any of the words, and returns how many. Nothing branches on a page. */
function listVisibleHolders(
  fours: Int32Array,
  words: number,
  access: Uint8Array,
  audience: number,
  end: number,
): number {
  const all = matches;
  let count = 0;
  for (let slot = 0, bytes = 0; slot < end; slot++, bytes >>>= 8) {
    if ((slot & 3) === 0) for (let at = 0; at < words; at++) bytes |= fours[(starts[at] + slot) >> 2];
    all[count] = slot;
    count += (-(bytes & 255) & (audience - 1 - access[slot])) >>> 31;
  }
  return count;
}

/**
 * Finds the few pages that may be among the best without reading the lists of the common words. It bounds each score from
 * their tables and from the other words, which it adds to the tally.
 */
export class Scout {
  /** How many matches are known, counted as `leadersOf` would. */
  readonly atLeast: number;
  private total = 0;
  private kept = 0;
  private readonly threshold: Threshold;
  private readonly counted: number;
  private readonly step: number;

  constructor(
    private readonly merge: Merge,
    private readonly words: PlannedWord[],
    { atLeast, depth }: { atLeast: number; depth: number },
  ) {
    const { plan, scorer, tally, strengths } = merge;
    for (const [at, word] of words.entries()) starts[at] = strengths.tableOf(merge, word);
    tally.clear();
    tally.bar(plan.excludedWords, scorer);
    for (const word of plan.words) if (!words.includes(word)) tally.addWord(word, scorer, true);

    this.threshold = new Threshold(scorer, depth);
    this.counted = countsUpTo(atLeast);
    this.step = stepOf(merge);
    slots = withRoom(slots, merge.table.slots);
    ceilings = withRoom(ceilings, merge.table.slots);
    this.considerTally();
    this.sweep();
    this.atLeast = totalOf(atLeast, this.total);
  }

  private considerTally(): void {
    const { tally } = this.merge;
    for (let at = 0; at < tally.size; at++) {
      tally.lookAhead(at);
      const slot = tally.candidates[at];
      this.consider(slot, tally.sumOf(slot), tally.maskOf(slot));
    }
  }

  private consider(slot: number, rarerSum: number, rarerMask: number): void {
    const { words, threshold, step } = this;
    const { scorer, filter, strengths } = this.merge;
    // A filter may rule out most pages before any score does.
    const isCounting = this.total < this.counted;
    if (isCounting && !filter.passes(slot)) return;
    let mask = rarerMask;
    let steps = 0;
    let weights = 0;
    for (let at = 0; at < words.length; at++) {
      const own = strengths.steps[starts[at] + slot];
      const has = -own >>> 31;
      mask |= words[at].bit & -has;
      steps += words[at].weight * own;
      weights += words[at].weight * has;
    }
    const standing = scorer.standing(slot);
    const most = scorer.score(rarerSum + step * (steps + DOUBT.above * weights), mask, standing);
    if (most === 0 || (!isCounting && (most < threshold.value || !filter.passes(slot)))) return;
    this.total++;
    if (most < threshold.value) return;
    slots[this.kept] = slot;
    ceilings[this.kept++] = most;
    threshold.note(scorer.score(rarerSum + step * (steps - DOUBT.below * weights), mask, standing));
  }

  /** Considers the pages that have only common words, of which most are ruled out by their peaks. */
  private sweep(): void {
    const { words } = this;
    const { scorer, table, strengths } = this.merge;
    const mask = words.reduce((bits, { bit }) => bits | bit, 0);
    const weights = words.reduce((sum, { weight }) => sum + weight, 0);
    const part = weights / (ALL_PARTS - words.length);
    for (const [at, { weight }] of words.entries()) parts[at] = Math.ceil(weight / part);
    const base = scorer.score(this.step * DOUBT.above * weights, mask, scorer.mostStanding);
    const gain = this.step * part * scorer.matchFactor(mask) * scorer.mostStanding;
    if (gain === 0) return;
    const first = strengths.peaksAt / 4;
    for (let four = first, end = first + Math.ceil(table.slots / (4 * SLOTS_A_PEAK)); four < end; four++) {
      const needed = this.total < this.counted ? 1 : Math.max(1, Math.floor((this.threshold.value - base) / gain));
      if (needed >= TOP_BIT) return;
      const found = nextReaching(needed, strengths.fours, words.length, four, end);
      four = found >> 4;
      for (let left = found & 15; left !== 0; left &= left - 1)
        this.sweepUnder(4 * (four - first) + lowestBitOf(left), needed);
    }
  }

  private sweepUnder(peak: number, needed: number): void {
    const { tally, strengths } = this.merge;
    for (let four = peak * (SLOTS_A_PEAK >> 2), end = four + (SLOTS_A_PEAK >> 2); four < end; four++) {
      const found = nextReaching(needed, strengths.fours, this.words.length, four, end);
      four = found >> 4;
      for (let left = found & 15; left !== 0; left &= left - 1) {
        const slot = 4 * four + lowestBitOf(left);
        if (!tally.has(slot)) this.consider(slot, 0, 0);
      }
    }
  }

  /** Only where each common word is enough to make a match. Valid until the next search. */
  allMatches(): Int32Array {
    const { plan, scorer, filter, table, tally, strengths } = this.merge;
    matches = withRoom(matches, table.slots + 1);
    let count = listVisibleHolders(strengths.fours, this.words.length, table.access, filter.audience, table.slots);
    for (let at = 0; at < tally.size; at++) {
      tally.lookAhead(at);
      const slot = tally.candidates[at];
      let steps = 0;
      for (let word = 0; word < this.words.length; word++) steps |= strengths.steps[starts[word] + slot];
      if (steps === 0 && scorer.matchFactor(tally.maskOf(slot)) > 0 && filter.passes(slot)) matches[count++] = slot;
    }
    if (filter.isOpen && plan.excludedWords.length === 0) return matches.subarray(0, count);
    let kept = 0;
    for (let at = 0; at < count; at++) {
      const slot = matches[at];
      if (filter.passes(slot) && !(tally.has(slot) && tally.maskOf(slot) < 0)) matches[kept++] = slot;
    }
    return matches.subarray(0, kept);
  }

  survivors(): number[] {
    const survivors: number[] = [];
    for (let at = 0; at < this.kept; at++) if (ceilings[at] >= this.threshold.value) survivors.push(slots[at]);
    return survivors;
  }
}
