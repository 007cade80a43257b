import type { Request, Response } from "express";
import type { z } from "zod";
import type { Caller } from "./front-door.js";
import { Problem } from "./problem.js";

export interface Call<Query, Body> {
  query: Query;
  body: Body;
  caller: Caller;
  request: Request;
  response: Response;
}

/** One entry gives a route its guard, validation, metrics and place in the OpenAPI document. */
export interface Route<Query = unknown, Body = unknown> {
  method: "get" | "post" | "delete" | "options";
  path: string;
  /** Left out for a route that is no part of the API, such as a page. */
  doc?: { id: string; summary: string; returns: z.ZodType; errors?: number[] };
  /** "admin" needs the operator's token. "probe" is never limited or shed. Otherwise the route is public. */
  access?: "admin" | "probe";
  /** Counts against the lower rate limit on submissions. */
  submits?: boolean;
  /** Pages of the allowed origins may read the answer. */
  crossOrigin?: boolean;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** How the body is read, whatever its Content-Type says. JSON by default. */
  bodyFormat?: "json" | "urlencoded" | "text" | "raw";
  /** In place of the usual limit for callers without the admin token. */
  maxBodyBytes?: number;
  /** Of a success. 200 by default. */
  status?: number;
  /** The media type of the text that `handle` returns. Without it, the result is sent as JSON. */
  type?: string;
  /** Returns the answer, or undefined if it has answered by itself. */
  handle(call: Call<Query, Body>): unknown;
  /** Shows a refusal in place of a problem document. */
  refuse?(problem: Problem, request: Request, response: Response): void;
}

export const route = <Query = undefined, Body = undefined>(definition: Route<Query, Body>): Route =>
  definition as Route;

const nameMissing: z.core.$ZodErrorMap = ({ code, input }) =>
  code === "invalid_type" && input === undefined ? "is required" : undefined;

export function validate<T>(schema: z.ZodType<T>, input: unknown, part: string): T {
  const quick = schema.safeParse(input);
  if (quick.success) return quick.data;
  const { issues } = schema.safeParse(input, { error: nameMissing }).error ?? quick.error;
  const faults = issues.slice(0, 3).map(({ path, message }) => `${path.join(".") || part}: ${message}`);
  throw new Problem(400, faults.join("; "));
}
