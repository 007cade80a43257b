import { z } from "zod";
import type { SearchRequest } from "../engine/types.js";
import { MAX_OFFSET } from "../engine/types.js";
import { integer, SearchParameters } from "../http/parameters.js";

export const PAGE_SIZE = 10;
export const MAX_PAGE = MAX_OFFSET / PAGE_SIZE;
export const PERIOD_DAYS = { day: 1, week: 7, month: 31, year: 365 };
export const FILTERS = ["site", "lang", "country", "past", "from", "to", "sort"] as const;

export const PageParameters = SearchParameters.omit({ limit: true, offset: true, explain: true, facets: true }).extend({
  q: SearchParameters.shape.q.default(""),
  past: z.enum(["", "day", "week", "month", "year"]).optional(),
  page: integer(1, MAX_PAGE, 1),
});

/** What the search page's address says. */
export type SearchState = z.output<typeof PageParameters>;

export function requestFor({ past, page, ...state }: SearchState, privileged: boolean): SearchRequest {
  const since = past ? Date.now() - PERIOD_DAYS[past] * 86_400_000 : undefined;
  const from = since === undefined ? state.from : Math.max(since, state.from ?? since);
  const offset = (page - 1) * PAGE_SIZE;
  return { ...state, from, limit: PAGE_SIZE, offset, facets: true, privileged };
}

export const dayOf = (ms: number | undefined): string =>
  ms === undefined ? "" : new Date(ms).toISOString().slice(0, 10);

/** A day alone, if that stands for this very moment. */
const momentOf = (ms: number | undefined, timeOfDay: string): string =>
  ms === undefined ? "" : new Date(ms).toISOString().replace(`T${timeOfDay}Z`, "");

/** What can be read of an address that was refused. */
export const salvagedState = (query: Record<string, unknown>): SearchState =>
  PageParameters.parse(
    Object.fromEntries(
      Object.entries(query).filter(([name, value]) => PageParameters.safeParse({ [name]: value }).success),
    ),
  );

/** The parameters that differ from their defaults, as text. */
export function parametersOf({ from, to, page, sort, verbatim, ...rest }: SearchState): [string, string][] {
  const all = {
    ...rest,
    from: momentOf(from, "00:00:00.000"),
    to: momentOf(to, "23:59:59.999"),
    sort: sort === "date" && sort,
    verbatim: verbatim && "1",
    page: page > 1 && String(page),
  };
  return Object.entries(all).filter((entry): entry is [string, string] => Boolean(entry[1]));
}

/** The address of the first page of a changed search, unless the change names a page. */
export const linkTo = (state: SearchState, change: Partial<SearchState>): string =>
  `./?${new URLSearchParams(parametersOf({ ...state, page: 1, ...change }))}`;
