/** Rounds to a power of the square root of 2, so that the small shifts of a growing crawl publish nothing. */
export const coarse = (value: number, least = 0): number =>
  value <= least ? 0 : Number((2 ** (Math.round(2 * Math.log2(value)) / 2)).toPrecision(3));
