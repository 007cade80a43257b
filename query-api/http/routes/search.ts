import { z } from "zod";
import type { AppContext } from "../context.js";
import { integer, queryText, SearchParameters } from "../parameters.js";
import { route } from "../route.js";
import { requireReady, type Searcher } from "../searcher.js";
import { SearchResult } from "../shapes.js";

export const searchRoutes = (context: AppContext, search: Searcher) => [
  route({
    method: "get",
    path: "/v1/search",
    doc: { id: "search", summary: "Search the index.", returns: SearchResult },
    crossOrigin: true,
    query: SearchParameters,
    handle: ({ query, caller }) => search(Object.assign(query, { privileged: caller.privileged }), caller.address),
  }),
  route({
    method: "get",
    path: "/v1/suggest",
    doc: { id: "suggest", summary: "Complete a query.", returns: z.object({ suggestions: z.array(z.string()) }) },
    crossOrigin: true,
    query: z.object({ q: queryText, limit: integer(1, 20, 8) }),
    async handle({ query: { q, limit }, caller: { privileged } }) {
      requireReady(context);
      return { suggestions: await context.finder.suggest(q, { limit, privileged }) };
    },
  }),
];
