/** Between these, in nats, a count goes from one that chance gives now and then to one that it never does. */
const SURPRISE = { from: 4.5, to: 12 };
/** A rate swings by this factor on an ordinary day. */
const ORDINARY_SWING = 1.5;

/**
 * From 0 to 1: how clearly a count is above its usual value, by the Poisson likelihood ratio. `least` is the count
 * that is expected even of what has never been seen.
 */
export function burstStrength(count: number, usual: number, least: number): number {
  const expected = usual * ORDINARY_SWING + least;
  if (count <= expected) return 0;
  const surprise = count * Math.log(count / expected) - (count - expected);
  return Math.min(1, Math.max(0, (surprise - SURPRISE.from) / (SURPRISE.to - SURPRISE.from)));
}
