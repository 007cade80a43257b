import type { Segment } from "../storage/segment.js";

/** Segments are merged this many at a time, so each byte is copied once for every twelvefold growth of the index. */
const TIER_WIDTH = 12;
const SMALLEST_TIER_BYTES = 32_768;
/** Bounds the memory of a merge, and the time that a searcher needs to take in its result. */
const MAX_MERGED_BYTES = 512 * 2 ** 20;
const MOST_DEAD_SHARE = 1 / 3;
/** At rest, each segment is this many times as large as all smaller ones together. */
const RESTING_RATIO = 3;
/** A search gains too little from merging larger ones before their tier is full. */
const MAX_RESTING_BYTES = 256 * 2 ** 20;

const liveShare = (segment: Segment) =>
  segment.liveRows === segment.slots.length ? 1 : segment.liveRows / segment.slots.length;
const liveBytes = (segment: Segment) => segment.file.length * liveShare(segment);
export const bytesOf = (segments: Segment[]): number => segments.reduce((sum, segment) => sum + liveBytes(segment), 0);

const tierOf = (segment: Segment) =>
  Math.floor(Math.log(Math.max(1, liveBytes(segment) / SMALLEST_TIER_BYTES)) / Math.log(TIER_WIDTH));

/** The longest run from the start that fits in one segment. */
function fitting(segments: Segment[]): Segment[] {
  return segments.filter((_, at) => bytesOf(segments.slice(0, at + 1)) <= MAX_MERGED_BYTES);
}

/**
 * Which of one kind's segments to merge next, if any. While writes come in, only full tiers are worth it. At rest, more
 * is merged, because every segment costs each search a look-up.
 */
export function chooseMerge(segments: Segment[], atRest: boolean): Segment[] | undefined {
  const bySize = segments.toSorted((a, b) => liveBytes(a) - liveBytes(b));
  if (atRest) {
    const run = fitting(bySize.filter((segment) => liveBytes(segment) <= MAX_RESTING_BYTES));
    const last = run.findLastIndex((segment, at) => RESTING_RATIO * bytesOf(run.slice(0, at)) >= liveBytes(segment));
    if (last > 0) return run.slice(0, last + 1);
  }
  for (const tier of new Set(bySize.map(tierOf))) {
    const peers = bySize.filter((segment) => tierOf(segment) === tier);
    if (peers.length >= TIER_WIDTH && fitting(peers).length > 1) return fitting(peers);
  }
  const wasteful = bySize.find((segment) => liveShare(segment) < 1 - MOST_DEAD_SHARE);
  return wasteful && [wasteful];
}
