import { promisify } from "node:util";
import express, { type Request, type RequestHandler, type Response } from "express";
import type { AppContext } from "./context.js";
import { type Caller, createFrontDoor } from "./front-door.js";
import type { Metrics } from "./metrics.js";
import { createOriginCheck } from "./origins.js";
import { createWaitClock } from "./overload.js";
import { problemFor, send, sendProblem, tryLater } from "./problem.js";
import { type Route, validate } from "./route.js";

const MAX_BODY_BYTES = { admin: 16 * 2 ** 20, others: 2 ** 20 };
const BUSY = "Freshet has more requests than it can answer. Try again shortly.";

function bodyReader({ body, bodyFormat = "json" }: Route) {
  if (!body) return undefined;
  const parser = (limit: number) => promisify(express[bodyFormat]({ limit, type: () => true }));
  const [forAdmin, forOthers] = [parser(MAX_BODY_BYTES.admin), parser(MAX_BODY_BYTES.others)];
  return async (request: Request, response: Response, { token }: Caller) => {
    await (token === "admin" ? forAdmin : forOthers)(request, response);
    return validate(body, request.body, "body");
  };
}

interface Serving {
  handler(route: Route): RequestHandler;
  /** The front door alone, for a router that is not made of routes. */
  guard: RequestHandler;
  refuse(error: unknown, request: Request, response: Response): void;
  isProxy(address: string): boolean;
}

/** Turns routes into Express handlers. Each is one function, not a chain of middleware, to keep a search cheap. */
export function createServing(context: AppContext, metrics: Metrics): Serving {
  const { settings, logger } = context;
  const door = createFrontDoor(context);
  const allowsOrigin = createOriginCheck(context);
  const waited = createWaitClock();

  function refuse(error: unknown, request: Request, response: Response, caller?: Caller, show?: Route["refuse"]) {
    const problem = problemFor(error, caller?.token === "admin");
    if (problem.status === 500) logger.error({ err: error, path: request.path }, "a request failed");
    if (response.headersSent) return void response.destroy();
    response.set(problem.headers);
    if (show) show(problem, request, response);
    else sendProblem(response, problem);
  }

  function handler(route: Route): RequestHandler {
    const name = `${route.method.toUpperCase()} ${route.path}`;
    const readBody = bodyReader(route);
    let inFlight = 0;
    return async (request, response) => {
      const startedAt = performance.now();
      const late = waited(startedAt) > settings.max_wait_ms;
      const caller = door.identify(request);
      try {
        if (route.crossOrigin) {
          const { origin } = request.headers;
          response.setHeader("Vary", "Origin");
          if (origin && (await allowsOrigin(origin))) response.setHeader("Access-Control-Allow-Origin", origin);
        }
        const sheddable = route.access !== "probe" && caller.token !== "admin";
        if (sheddable && late) throw tryLater(503, BUSY);
        await door.admit(caller, route, response);
        const query = route.query && validate(route.query, request.query, "query");
        const body = readBody && (await readBody(request, response, caller));
        // Counted only once the body is in, so that slow senders hold no places.
        if (sheddable && inFlight >= settings.max_in_flight) throw tryLater(503, BUSY);
        inFlight++;
        try {
          const answer = await route.handle({ query, body, caller, request, response });
          if (answer !== undefined) {
            const text = route.type ? String(answer) : JSON.stringify(answer);
            send(response, route.status ?? 200, route.type ?? "application/json; charset=utf-8", text);
          }
        } finally {
          inFlight--;
        }
      } catch (error) {
        refuse(error, request, response, caller, route.refuse);
      }
      metrics.observe(name, response.statusCode, performance.now() - startedAt);
    };
  }

  const guard: RequestHandler = (request, response, next) =>
    door.admit(door.identify(request), {}, response).then(() => next(), next);

  return { handler, guard, refuse, isProxy: door.isProxy };
}
