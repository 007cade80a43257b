import type { Response } from "express";
import { z } from "zod";
import { packagePath } from "../../platform/package-root.js";
import type { AppContext } from "../http/context.js";
import { queryText } from "../http/parameters.js";
import { type HttpError, Problem } from "../http/problem.js";
import { type Route, route } from "../http/route.js";
import { requireReady, type TimedSearch } from "../http/timed-search.js";
import { consolePage } from "./console-page.js";
import { html } from "./html.js";
import { publicAddress, sendPage } from "./layout.js";
import { searchPage } from "./search-page.js";
import { submitRoutes } from "./submit-page.js";

const ASSETS = {
  root: packagePath("query-api", "pages", "static"),
  maxAge: "10m",
  // The search box loads them from other sites' pages.
  headers: { "Access-Control-Allow-Origin": "*", "X-Content-Type-Options": "nosniff" },
};

const sendAsset = (response: Response, file: string) =>
  new Promise<void>((resolve, reject) => {
    response.sendFile(file, ASSETS, (error?: HttpError) => {
      if (!error) resolve();
      else reject([412, 416].includes(error.status ?? 0) ? error : new Problem(404, "There is no such file."));
    });
  });

const openSearchDescription = (name: string, base: string) => html`<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>${[...name].slice(0, 16).join("")}</ShortName>
  <Description>Search with ${name}</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Image type="image/svg+xml">${base}assets/icon.svg</Image>
  <Url type="text/html" template="${base}?q={searchTerms}"/>
  <Url type="application/x-suggestions+json" template="${base}opensearch/suggest?q={searchTerms}"/>
</OpenSearchDescription>
`;

export function pageRoutes(context: AppContext, search: TimedSearch): Route[] {
  const { settings, finder } = context;
  return [
    searchPage(context, search),
    ...submitRoutes(context),
    route({
      method: "get",
      path: "/console",
      handle: ({ request, response }) => sendPage(response, settings, consolePage(publicAddress(request, settings))),
    }),
    route({
      method: "get",
      path: "/assets/*steps",
      handle: ({ request, response }) => sendAsset(response, [request.params.steps].flat().join("/")),
    }),
    route({ method: "get", path: "/box.js", handle: ({ response }) => sendAsset(response, "box.js") }),
    route({
      method: "get",
      path: "/opensearch.xml",
      type: "application/opensearchdescription+xml; charset=utf-8",
      handle: ({ request }) => openSearchDescription(settings.title, publicAddress(request, settings)),
    }),
    route({
      method: "get",
      path: "/opensearch/suggest",
      type: "application/x-suggestions+json; charset=utf-8",
      query: z.object({ q: queryText }),
      async handle({ query: { q }, caller: { privileged } }) {
        requireReady(context);
        return JSON.stringify([q, await finder.suggest(q, { limit: 8, privileged })]);
      },
    }),
    route({
      method: "get",
      path: "/robots.txt",
      type: "text/plain; charset=utf-8",
      // Result pages are endless, which is a trap for other crawlers.
      handle: () => "User-agent: *\nAllow: /$\nDisallow: /\n",
    }),
  ];
}
