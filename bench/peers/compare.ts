import { askJson } from "../support/freshet.js";
import { httpRequest, percentile, type Timing, timeRequests } from "../support/load.js";
import { step } from "../support/report.js";
import type { Contender } from "./peer.js";

const ROUNDS = 7;
const TIMED_SECONDS = 5;
const JUDGED_QUERIES = 1000;

export interface Query {
  query: string;
  relevant?: string[];
}

export const requestsFor = (queries: Query[], request: Contender["request"]): Buffer[] =>
  queries.map(({ query }) => request(query)).map(({ path, body }) => httpRequest(path, body));

async function meanReciprocalRank({ port, request, urlsIn }: Contender, queries: Query[]): Promise<number | undefined> {
  const judged = queries.filter(({ relevant }) => relevant).slice(0, JUDGED_QUERIES);
  const bare = (url: string) => url.replace(/index\.html$/, "");
  let sum = 0;
  for (const { query, relevant = [] } of judged) {
    const { path, body } = request(query);
    const found = urlsIn(await askJson<never>(`http://127.0.0.1:${port}${path}`, body ? "POST" : "GET", body));
    const place = found.findIndex((url) => relevant.map(bare).includes(bare(url)));
    if (place >= 0) sum += 1 / (place + 1);
  }
  return judged.length > 0 ? sum / judged.length : undefined;
}

/** The contenders take turns and each figure is the median of its rounds, so a machine's changes of speed favour none. */
export async function compareSearches(contenders: Record<string, Contender>, queries: Query[]) {
  const all = Object.entries(contenders).map(([name, contender]) => {
    return { name, contender, requests: requestsFor(queries, contender.request), rounds: [] as Timing[] };
  });
  for (const { name, contender, requests } of all.toReversed()) {
    step(`warming ${name} up`);
    await timeRequests(contender.port, requests, { connections: 4, lasting: contender.warmUpSeconds });
  }
  step("searching");
  for (let round = 0; round < ROUNDS; round++) {
    for (const { contender, requests, rounds } of all) {
      const from = Math.floor((round * requests.length) / ROUNDS);
      const own = requests.slice(from).concat(requests.slice(0, from));
      const latency = await timeRequests(contender.port, own, { lasting: TIMED_SECONDS });
      const { perSecond } = await timeRequests(contender.port, own, { connections: 16, lasting: TIMED_SECONDS });
      rounds.push({ ...latency, perSecond });
    }
  }
  const results = [];
  for (const { name, contender, rounds } of all) {
    const [perSecond, medianMs, p99Ms] = (["perSecond", "medianMs", "p99Ms"] as const).map((figure) =>
      percentile(
        rounds.map((timing) => timing[figure]),
        0.5,
      ),
    );
    const mrr = await meanReciprocalRank(contender, queries);
    const { indexMb, program } = contender;
    results.push({ name, perSecond, medianMs, p99Ms, mrr, indexMb, memoryMb: program.usage().peakMemoryMb });
  }
  return results;
}
