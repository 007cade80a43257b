import { parse as parseQuery } from "node:querystring";
import { promisify } from "node:util";
import express, { type Request, type RequestHandler, type Response } from "express";
import type { AppContext } from "./context.js";
import { type Caller, createFrontDoor } from "./front-door.js";
import type { Metrics } from "./metrics.js";
import { createOriginCheck } from "./origins.js";
import { tooBusy, WorkQueue } from "./overload.js";
import { JSON_TYPE, problemFor, send, sendProblem } from "./problem.js";
import { type Route, validate } from "./route.js";

const MAX_BODY_BYTES = { admin: 16 * 2 ** 20, others: 2 ** 20 };

function bodyReader({ body, bodyFormat = "json", maxBodyBytes = MAX_BODY_BYTES.others }: Route) {
  if (!body) return undefined;
  const parser = (limit: number) => promisify(express[bodyFormat]({ limit, type: () => true }));
  const [forAdmin, forOthers] = [parser(MAX_BODY_BYTES.admin), parser(maxBodyBytes)];
  return async (request: Request, response: Response, { token }: Caller) => {
    await (token === "admin" ? forAdmin : forOthers)(request, response);
    return validate(body, request.body ?? (bodyFormat === "json" ? {} : undefined), "body");
  };
}

const queryOf = (url: string) => parseQuery(url.slice(url.indexOf("?") + 1 || url.length));

export type Handler = (request: Request, response: Response) => Promise<void>;

interface Serving {
  handler(route: Route): Handler;
  /** The front door alone, for a router that is not made of routes. */
  guard: RequestHandler;
  refuse(error: unknown, request: Request, response: Response): void;
  isProxy(address: string): boolean;
}

/** Turns routes into handlers. Each is one function that uses nothing of Express's, to keep a search cheap. */
export function createServing(context: AppContext, metrics: Metrics): Serving {
  const { settings, logger } = context;
  const door = createFrontDoor(context);
  const allowsOrigin = createOriginCheck(context);
  const queue = new WorkQueue(settings.max_wait_ms);

  function refuse(error: unknown, request: Request, response: Response, caller?: Caller, show?: Route["refuse"]) {
    const problem = problemFor(error, caller?.token === "admin");
    if (problem.status === 500) logger.error({ err: error, path: request.url.split("?")[0] }, "a request failed");
    if (response.headersSent) return void response.destroy();
    for (const [name, value] of Object.entries(problem.headers)) response.setHeader(name, value);
    if (show) show(problem, request, response);
    else sendProblem(response, problem);
  }

  function handler(route: Route): Handler {
    const name = `${route.method.toUpperCase()} ${route.path}`;
    const readBody = bodyReader(route);
    let inFlight = 0;

    async function answer(request: Request, response: Response, caller: Caller) {
      const { origin } = request.headers;
      if (route.crossOrigin && origin && (await allowsOrigin(origin)))
        response
          .setHeader("Access-Control-Allow-Origin", origin)
          .setHeader("Access-Control-Expose-Headers", "Retry-After");
      door.admit(caller, route, response);
      const query = route.query && validate(route.query, queryOf(request.url), "query");
      const body = readBody && (await readBody(request, response, caller));
      const sheddable = route.access !== "probe" && caller.token !== "admin";
      // Counted only once the body is in, so that slow senders hold no places.
      const handle = async () => {
        if (sheddable && inFlight >= settings.max_in_flight) throw tooBusy();
        // Nobody would read the answer.
        if (sheddable && route.method === "get" && !route.submits && request.socket.destroyed) throw tooBusy();
        inFlight++;
        try {
          const result = await route.handle({ query, body, caller, request, response });
          if (result === undefined) return;
          const text = route.type ? String(result) : JSON.stringify(result);
          send(response, route.status ?? 200, route.type ?? JSON_TYPE, text);
        } finally {
          inFlight--;
        }
      };
      await (sheddable ? queue.run(handle) : handle());
    }

    return async (request, response) => {
      const startedAt = performance.now();
      const caller = door.identify(request);
      try {
        await answer(request, response, caller);
      } catch (error) {
        refuse(error, request, response, caller, route.refuse);
      }
      const ms = performance.now() - startedAt;
      metrics.observe(name, response.statusCode, ms);
      // No address and no query: those are a visitor's own.
      logger.debug({ route: name, status: response.statusCode, ms: Math.round(ms * 100) / 100 }, "request");
    };
  }

  const guard: RequestHandler = (request, response, next) => {
    door.admit(door.identify(request), {}, response);
    next();
  };

  return { handler, guard, refuse, isProxy: door.isProxy };
}
