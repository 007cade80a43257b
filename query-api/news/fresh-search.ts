import { decoded, urlsIn } from "../engine/results/found.js";
import { mergedFacets } from "../engine/slices/candidates.js";
import type { Found, SearchRequest, SearchResult } from "../engine/types.js";
import type { Finder } from "../http/context.js";
import { CANDIDATES, type Climb, climb, pullsOn } from "./climb.js";
import { foldCopies } from "./copies.js";
import type { Newsroom } from "./newsroom.js";
import { askingIn, topicOf } from "./topic.js";

/** Room for copies that fold away. */
const SPARE_HITS = 20;
/**
 * Copies fold among the candidates alone, or among `within` hits if there are more than `copies`. Neither depends on
 * the page of results that is asked for, so paging repeats and skips nothing.
 */
const REPRINTED = { copies: 10, within: 200 };

type Search = Finder["search"];

/** Searches again, for recent pages and for the rest apart, so that each kind has its best in the ranking. */
async function withStories(
  ordinary: Found,
  request: SearchRequest & { storyQuery: string; since: number },
  search: Search,
  rules: Climb,
): Promise<Found> {
  const { offset, limit, since, storyQuery } = request;
  // A query less its asking word has other matches.
  const facets = request.facets && storyQuery !== request.q;
  const deep = { ...request, offset: 0, limit: offset + limit, facets };
  const from = Math.max(since, request.from ?? 0);
  const searchRecent = async (spare: number): Promise<SearchResult> =>
    decoded(await search({ ...deep, q: storyQuery, from, limit: Math.max(CANDIDATES, deep.limit + spare) }));
  let recent = await searchRecent(SPARE_HITS);
  const candidates = recent.hits.slice(0, CANDIDATES);
  const copies = candidates.length - foldCopies(candidates, ({ url }) => rules.storyAt(url)).length;
  const folding = copies > REPRINTED.copies ? REPRINTED.within : CANDIDATES;
  if (folding > CANDIDATES) recent = await searchRecent(folding);
  const pulls = pullsOn(recent.hits, rules);
  if (pulls.size === 0) return ordinary;
  const standing = decoded(await search({ ...deep, standingAt: since }));
  const hits = climb(recent.hits.slice(0, folding), recent.hits.slice(folding), standing.hits, pulls, rules);
  const folded = recent.hits.length + standing.hits.length - hits.length;
  const missing = new Set([ordinary, recent, standing].flatMap(({ missing_slices = [] }) => missing_slices));
  return {
    ...ordinary,
    ...(missing.size > 0 && { missing_slices: [...missing] }),
    ...(facets && { facets: mergedFacets([recent, standing]) }),
    total: recent.total + standing.total - folded,
    hits: hits.slice(offset, offset + limit),
  };
}

/** An ordinary search, with its QDF. At 0 it is left as it is, but for the mark on fresh stories. */
export async function freshSearch(request: SearchRequest, search: Search, newsroom: Newsroom): Promise<Found> {
  const { q, privileged, sort, explain } = request;
  let result = await search(request);
  const searched = result.searched_for ?? q;
  if (!explain && newsroom.isQuiet(privileged) && !askingIn(searched).asking) return result;
  const topic = topicOf(searched);
  const why = newsroom.qdfOf(topic, privileged);
  const storyAt = (url: string) => newsroom.storyAt(url, privileged);
  if (why.value > 0 && sort !== "date") {
    const parts = { storyQuery: topic.query, since: newsroom.now() - newsroom.freshMs };
    result = await withStories(result, { ...request, ...parts }, search, {
      qdf: why.value,
      words: topic.words,
      storyAt,
    });
  }
  if (newsroom.hasFreshStories(privileged) && urlsIn(result).some(storyAt))
    result = {
      ...result,
      hits: decoded(result).hits.map((hit) => ({ ...hit, fresh: storyAt(hit.url) !== undefined })),
    };
  result.qdf = why.value;
  if (explain) result.qdf_explanation = why;
  return result;
}
