import type { SearchRequest, SearchResult } from "../types.js";
import { type Candidates, mergeCandidates } from "./candidates.js";
import { NO_STATISTICS, pooled, type Statistics } from "./statistics.js";

/** A slice ranks its pages only once it knows all that the query needs. Until then it tells its share of that. */
export type SliceAnswer = { share: Statistics } | Candidates;

/** Asks every slice the same, and gives the answers of those that are up. */
export type AskSlices = (statistics: Statistics) => Promise<SliceAnswer[]>;

/** Each round learns something more, and a query has only so many words. Most take two rounds, and a typo four. */
export async function searchSlices(request: SearchRequest, ask: AskSlices): Promise<SearchResult> {
  for (let statistics = NO_STATISTICS; ; ) {
    const answers = await ask(statistics);
    const shares = answers.flatMap((answer) => ("share" in answer ? answer.share : []));
    if (shares.length === 0) return mergeCandidates(request, answers as Candidates[]);
    statistics = pooled(statistics, shares);
  }
}

/** Each slice's best first, in turn. */
export function mergeSuggestions(lists: string[][], limit: number): string[] {
  const inTurn = Array.from({ length: limit }, (_, at) => lists.flatMap((list) => list[at] ?? [])).flat();
  return [...new Set(inTurn)].slice(0, limit);
}
