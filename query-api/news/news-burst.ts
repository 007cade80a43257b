import { countBefore, type Shelf, type Shelved, type Word } from "./shelf.js";
import { burstStrength } from "./surprise.js";

const HOUR = 3_600_000;
/** The second catches a slow burst, but only once there is a day to compare it with. */
const WINDOWS = [
  { ms: 3 * HOUR, needsHistoryMs: 0 },
  { ms: 12 * HOUR, needsHistoryMs: 24 * HOUR },
];
export const LONGEST_WINDOW_MS = 12 * HOUR;
/** On a shelf this large, the older half is the past, even if it is only a minute old. */
const LARGE_SHELF = 100;
const MOST_SCANNED = { recent: 500, past: 1000 };
const NEVER_SEEN = 0.05;
/** However loud it is, one voice counts for no more than this many stories above the usual. */
const LOUDEST_VOICE = 2.5;
/** It takes about this many other stories to tell how busy the news is. */
const FEW_STORIES = 20;

export interface Burst {
  strength: number;
  stories: number;
  voices: number;
  usual: number;
}

const NO_BURST: Burst = { strength: 0, stories: 0, voices: 0, usual: 0 };

export const strongest = (bursts: Burst[]): Burst =>
  bursts.reduce((best, burst) => (burst.strength > best.strength ? burst : best), NO_BURST);

function burstWithin(windowMs: number, all: readonly Shelved[], [rarest, ...rest]: Word[], now: number): Burst {
  const since = Math.max(now - windowMs, all.length >= LARGE_SHELF ? all[all.length >> 1].publishedAt : 0);
  const hasAll = (story: Shelved) => rest.every((word) => story.words.includes(word));
  const pastCount = countBefore(rarest.stories, since);
  const scanned = rarest.stories.slice(Math.max(pastCount, rarest.stories.length - MOST_SCANNED.recent));
  const recent = scanned.filter(hasAll);
  if (recent.length < 2) return NO_BURST;

  let past = pastCount;
  const stride = Math.ceil(pastCount / MOST_SCANNED.past);
  if (rest.length > 0) {
    past = 0;
    for (let at = 0; at < pastCount; at += stride) if (hasAll(rarest.stories[at])) past += stride;
  }

  // The past is scaled to the window by the clock or, if the other news is busier than it was, by that.
  const byTime = (now - since) / Math.max(since - all[0].publishedAt, windowMs / 4);
  const allPast = countBefore(all, since);
  const shareScanned = scanned.length / (rarest.stories.length - pastCount);
  const othersNow = all.length - allPast - recent.length / shareScanned;
  const byOthers = (othersNow + FEW_STORIES * byTime) / (Math.max(0, allPast - past) + FEW_STORIES);
  const meanWeight = 1 - ((now - since) / windowMs) ** 2 / 3;
  const usual = past * Math.max(byTime, byOthers) * meanWeight * shareScanned;

  const voices = new Map<string, number>();
  for (const { voice, publishedAt } of recent) {
    voices.set(voice, (voices.get(voice) ?? 0) + 1 - ((now - publishedAt) / windowMs) ** 2);
  }
  let count = 0;
  for (const weight of voices.values()) {
    count += weight <= 1 ? weight : Math.min(weight, 1 + (LOUDEST_VOICE + usual - 1) * (1 - weight ** -0.5));
  }
  return { strength: burstStrength(count, usual, NEVER_SEEN), stories: recent.length, voices: voices.size, usual };
}

/** How far the stories that have these words outnumber their usual. A third of the words may be missing from them. */
export function newsBurst(shelf: Shelf, texts: readonly string[], now: number): Burst {
  const words = texts
    .flatMap((text) => shelf.find(text) ?? [])
    .filter(({ stories }) => stories[stories.length - 1].publishedAt > now - LONGEST_WINDOW_MS)
    .sort((a, b) => a.stories.length - b.stories.length);
  if (words.length === 0 || words.length * 3 < texts.length * 2) return NO_BURST;
  const historyMs = now - shelf.stories[0].publishedAt;
  const windows = WINDOWS.filter(({ needsHistoryMs }) => needsHistoryMs <= Math.max(0, historyMs));
  const burst = strongest(windows.map(({ ms }) => burstWithin(ms, shelf.stories, words, now)));
  return { ...burst, strength: burst.strength * (words.length / texts.length) ** 2 };
}
