import { z } from "zod";
import { jsonOf } from "../../engine/results/found.js";
import type { AppContext } from "../context.js";
import { integer, queryText, SearchParameters } from "../parameters.js";
import { JSON_TYPE, send } from "../problem.js";
import { route } from "../route.js";
import { SearchResult } from "../shapes.js";
import { requireReady, type TimedSearch } from "../timed-search.js";

export const searchRoutes = (context: AppContext, search: TimedSearch) => [
  route({
    method: "get",
    path: "/v1/search",
    doc: { id: "search", summary: "Search the index.", returns: SearchResult },
    crossOrigin: true,
    query: SearchParameters,
    async handle({ query, caller, response }) {
      const found = await search(Object.assign(query, { privileged: caller.privileged }), caller.address);
      send(response, 200, JSON_TYPE, jsonOf(found), "latin1");
    },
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
