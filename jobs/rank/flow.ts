import type { Matrix } from "./inlinks.js";
import type { Pace } from "./pace.js";

const DAMPING = 0.85;
/** The mean change in one round, as a share of the mean mass, at which the flow has settled. */
const SETTLED = 1e-9;
const MAX_ROUNDS = 200;
const PAGES_PER_STEP = 16;

/** For each page, the part of its mass that each of its links passes on. */
export async function linkShares({ starts, sources }: Matrix, pace: Pace): Promise<Float64Array> {
  const counts = new Float64Array(starts.length - 1);
  await pace.times(counts.length, (page) => {
    for (let link = starts[page]; link < starts[page + 1]; link++) counts[sources[link]]++;
  });
  return counts.map((count) => (count === 0 ? 0 : DAMPING / count));
}

/**
 * Solves `mass = supply + what links bring`, by Gauss-Seidel rounds from any `guess`. With a supply of 1 for each page,
 * the result scaled to sum to 1 is PageRank: spreading dangling mass evenly changes only that scale.
 */
export async function flow(
  { starts, sources }: Matrix,
  shares: Float64Array,
  supply: Float64Array,
  guess: Float64Array,
  pace: Pace,
): Promise<Float64Array> {
  const mass = guess.slice();
  const given = mass.map((own, page) => own * shares[page]);
  const round = { change: 0, total: 0 };

  function update(step: number): void {
    let [change, total] = [0, 0];
    for (let page = step * PAGES_PER_STEP, end = Math.min(mass.length, page + PAGES_PER_STEP); page < end; page++) {
      let sum = supply[page];
      for (let link = starts[page], last = starts[page + 1]; link < last; link++) sum += given[sources[link]];
      change += Math.abs(sum - mass[page]);
      total += sum;
      mass[page] = sum;
      given[page] = sum * shares[page];
    }
    round.change += change;
    round.total += total;
  }

  for (let rounds = 0; rounds < MAX_ROUNDS; rounds++) {
    round.change = round.total = 0;
    await pace.times(Math.ceil(mass.length / PAGES_PER_STEP), update);
    if (round.change <= SETTLED * round.total) break;
  }
  return mass;
}
