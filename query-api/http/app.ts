import type { RequestListener } from "node:http";
import express, { type ErrorRequestHandler, type Request, type Response } from "express";
import { pushRoutes } from "../news/push/routes.js";
import { atomRoute } from "../news/routes.js";
import { pageRoutes } from "../pages/routes.js";
import { type AppContext, hasOperator } from "./context.js";
import { createMetrics } from "./metrics.js";
import { Problem } from "./problem.js";
import { type Route, route } from "./route.js";
import { operatorRoutes } from "./routes/operator.js";
import { searchRoutes } from "./routes/search.js";
import { serviceRoutes } from "./routes/service.js";
import { urlRoutes } from "./routes/urls.js";
import { createServing } from "./serve.js";
import { createTimedSearch } from "./timed-search.js";

export type { AppContext, Finder } from "./context.js";

export interface Extensions {
  /** Served and described as the built-in routes are. */
  routes?: Route[];
  /** Express routers by path prefix. They pass the front door's lists and limits, and check their own credentials. */
  routers?: Record<string, express.RequestHandler>;
}

export function createApp(context: AppContext & Extensions): RequestListener {
  const metrics = createMetrics(context);
  const search = createTimedSearch(context);
  const routes: Route[] = [
    ...searchRoutes(context, search),
    atomRoute(context, search),
    ...pageRoutes(context, search),
    ...urlRoutes(context),
    ...pushRoutes(context),
    ...operatorRoutes(context),
    ...(context.routes ?? []),
    ...serviceRoutes(context, metrics, () => routes),
  ].filter(({ access }) => access !== "admin" || hasOperator(context));
  routes.push(...routes.filter(({ crossOrigin }) => crossOrigin).map(preflight));
  const { handler, guard, refuse, isProxy } = createServing(context, metrics);
  const handlers = routes.map(handler);

  const app = express().disable("x-powered-by").disable("etag").enable("strict routing").set("trust proxy", isProxy);
  for (const [at, { method, path }] of routes.entries()) app[method](path, handlers[at]);
  for (const [prefix, router] of Object.entries(context.routers ?? {})) app.use(prefix, guard, router);
  app.use(handler(unmatched(routes)));
  app.use(((error, request, response, _next) => refuse(error, request, response)) satisfies ErrorRequestHandler);

  // Express's dispatch costs about half as much as a search, so a search goes straight to the handler it would reach.
  const serveSearch = handlers[routes.findIndex(({ path }) => path === "/v1/search")];
  return (request, response) =>
    request.method === "GET" && request.url?.startsWith("/v1/search?")
      ? serveSearch(request as Request, response as Response)
      : app(request, response);
}

/** A browser asks this before it lets another origin's page send a token. */
const preflight = ({ path }: Route) =>
  route({
    method: "options",
    path,
    crossOrigin: true,
    handle({ response }) {
      response.writeHead(204, { "Access-Control-Allow-Headers": "Authorization", "Access-Control-Max-Age": 600 }).end();
    },
  });

const unmatched = (routes: Route[]) =>
  route({
    method: "get",
    path: "(unmatched)",
    handle({ request, response }) {
      const at = (path: string) => routes.filter((each) => each.path === path);
      // A page's relative addresses would break under a trailing slash.
      if (/[^/]\/$/.test(request.path) && at(request.path.slice(0, -1)).length > 0) {
        return response.redirect(308, request.url.replace(/^[^?]*(\/[^/?]+)\//, "..$1"));
      }
      const methods = at(request.path).map(({ method }) => method.toUpperCase());
      if (methods.length === 0) throw new Problem(404, "There is no such route. /openapi.json lists them.");
      throw new Problem(405, `This route takes ${methods.join(" or ")}.`, { Allow: methods.join(", ") });
    },
  });
