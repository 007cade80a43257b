const steps = new Map<number, number>();

/** Rounds to a power of the square root of 2, so that the small shifts of a growing crawl publish nothing. */
export function coarse(value: number, least = 0): number {
  if (value <= least) return 0;
  const power = Math.round(2 * Math.log2(value));
  if (!steps.has(power)) steps.set(power, Number((2 ** (power / 2)).toPrecision(3)));
  return steps.get(power) as number;
}
