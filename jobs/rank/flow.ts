import { sum } from "../../platform/groups.js";
import type { Matrix } from "./inlinks.js";
import type { Pace } from "./pace.js";

const DAMPING = 0.85;
/** The mean change in one round, as a share of the mean mass, at which the flow has settled. */
const SETTLED = 1e-9;
const MAX_ROUNDS = 200;
const PAGES_PER_STEP = 16;

async function outlinkCounts({ starts, sources }: Matrix, pace: Pace): Promise<Float64Array> {
  const counts = new Float64Array(starts.length - 1);
  await pace.times(counts.length, (page) => {
    for (let link = starts[page]; link < starts[page + 1]; link++) counts[sources[link]]++;
  });
  return counts;
}

/** For each page, the part of its mass that each of its links passes on. */
export const linkShares = async (matrix: Matrix, pace: Pace): Promise<Float64Array> =>
  (await outlinkCounts(matrix, pace)).map((count) => (count === 0 ? 0 : DAMPING / count));

/**
 * Solves `mass = supply + what links bring`, by Gauss-Seidel rounds from any `guess`. With a supply of 1 for each page,
 * the result scaled to sum to 1 is PageRank: spreading dangling mass evenly changes only that scale.
 * What settles last is the total, so each round supplies as much as the one before it lost, and the end is scaled back.
 */
export async function flow(
  matrix: Matrix,
  shares: Float64Array,
  supply: Float64Array,
  guess: Float64Array,
  pace: Pace,
): Promise<Float64Array> {
  const { starts, sources } = matrix;
  const supplied = sum(supply);
  const leaks = (await outlinkCounts(matrix, pace)).map((count, page) => 1 - count * shares[page]);
  const mass = guess.slice();
  const given = mass.map((own, page) => own * shares[page]);
  const round = { change: 0, total: 0, lost: 0, scale: 1 };

  function update(step: number): void {
    const { scale } = round;
    let change = 0;
    let total = 0;
    let lost = 0;
    for (let page = step * PAGES_PER_STEP, end = Math.min(mass.length, page + PAGES_PER_STEP); page < end; page++) {
      let own = scale * supply[page];
      for (let link = starts[page], last = starts[page + 1]; link < last; link++) own += given[sources[link]];
      change += Math.abs(own - mass[page]);
      total += own;
      lost += own * leaks[page];
      mass[page] = own;
      given[page] = own * shares[page];
    }
    round.change += change;
    round.total += total;
    round.lost += lost;
  }

  for (let rounds = 0; rounds < MAX_ROUNDS; rounds++) {
    round.change = round.total = round.lost = 0;
    await pace.times(Math.ceil(mass.length / PAGES_PER_STEP), update);
    if (round.change <= SETTLED * round.total) break;
    round.scale = round.lost / supplied || 1;
  }
  return mass.map((own) => own / round.scale);
}
