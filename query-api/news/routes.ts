import { z } from "zod";
import type { News } from "../answers.js";
import { decoded } from "../engine/results/found.js";
import type { AppContext } from "../http/context.js";
import { integer, SearchParameters } from "../http/parameters.js";
import { type Route, route } from "../http/route.js";
import type { TimedSearch } from "../http/timed-search.js";
import { publicAddress } from "../pages/layout.js";
import { parametersOf } from "../pages/search-state.js";
import { atomOf } from "./atom.js";
import type { NewsDesk } from "./desk.js";

const NewsAnswer = z.object({
  stories: z
    .array(
      z.object({
        url: z.string(),
        title: z.string().describe("Plain text."),
        summary: z.string().describe("Plain text."),
        source: z.string().describe("The host of the feed or site that brought it."),
        published_at: z.iso.datetime(),
        copies: z.array(z.object({ url: z.string(), title: z.string() })).describe("Stories that say nearly the same."),
      }),
    )
    .describe("The newest first."),
  trending: z
    .array(z.object({ word: z.string(), qdf: z.number(), stories: z.int(), sources: z.int() }))
    .describe("Words that are in the news far more than usual, the strongest first."),
}) satisfies z.ZodType<News>;

export const newsRoute = (desk: Pick<NewsDesk, "news">): Route =>
  route({
    method: "get",
    path: "/v1/news",
    doc: { id: "getNews", summary: "List the latest stories and what is trending.", returns: NewsAnswer },
    crossOrigin: true,
    query: z.object({ limit: integer(1, 100, 20) }),
    handle: ({ query, caller }) => desk.news(query.limit, caller.privileged),
  });

export const atomRoute = ({ settings }: AppContext, search: TimedSearch): Route =>
  route({
    method: "get",
    path: "/v1/search.atom",
    doc: { id: "searchAsFeed", summary: "Search, as an Atom feed. The newest come first.", returns: z.string() },
    crossOrigin: true,
    type: "application/atom+xml; charset=utf-8",
    query: SearchParameters,
    async handle({ query, caller, request }) {
      // People follow a word before any page has it, so it must not be taken for a typo.
      const { q, site, lang, country, from, to, sort = "date", verbatim = true } = query;
      // A reader that polls is not somebody searching, so it is given no address to count.
      const { hits } = decoded(await search({ ...query, sort, verbatim, privileged: caller.privileged }));
      const base = publicAddress(request, settings).slice(0, -1);
      const page = `${base}/?${new URLSearchParams(parametersOf({ q, site, lang, country, from, to, page: 1 }))}`;
      const { title } = settings;
      return atomOf({ title: `${q} - ${title}`, author: title, self: base + request.url, page }, hits);
    },
  });
