/** While the pipeline is busy, a count gets no more than this share of the time. */
const COUNTING = { share: 1 / 50, leastGapMs: 1000 };

export interface Moment {
  /** Differs whenever a stage has read or been sent anything. */
  stamp: string;
  isQuiet: boolean;
  idle: boolean;
}

/** Counts again only when something has changed and, until all is idle, the less often the more that costs. */
export function createCounter<Counts>(count: () => Promise<Counts>): (moment: Moment) => Promise<Counts> {
  let last: { counts: Promise<Counts>; stamp: string; staleAt: number } | undefined;
  return ({ stamp, isQuiet, idle }) => {
    const began = performance.now();
    if (last && (last.stamp === stamp || (!idle && began < last.staleAt))) return last.counts;
    const counted = { counts: count(), stamp: isQuiet ? stamp : "", staleAt: Number.POSITIVE_INFINITY };
    last = counted;
    counted.counts.then(
      () => {
        const now = performance.now();
        counted.staleAt = now + Math.max(COUNTING.leastGapMs, (now - began) / COUNTING.share);
      },
      () => {
        last = undefined;
      },
    );
    return counted.counts;
  };
}
