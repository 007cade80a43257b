import { STATUS_CODES } from "node:http";
import type { Response } from "express";
import { Unavailable, UserError } from "../../platform/errors.js";

export const JSON_TYPE = "application/json; charset=utf-8";
export const PROBLEM_TYPE = "application/problem+json";

/** A refusal with a status of its own. The message is shown to the caller. */
export class Problem extends Error {
  constructor(
    readonly status: number,
    detail: string,
    readonly headers: Record<string, string> = {},
  ) {
    // Nobody reads a refusal's stack, and under overload taking it would be most of the work.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(detail);
    Error.stackTraceLimit = stackTraceLimit;
  }

  /** As RFC 9457 has it. */
  get document(): string {
    const { status, message } = this;
    return JSON.stringify({ type: "about:blank", title: STATUS_CODES[status], status, detail: message });
  }
}

export const tryLater = (status: 429 | 503, detail: string, seconds = 1): Problem =>
  new Problem(status, detail, { "Retry-After": String(seconds) });

/** What Express and its body parsers throw. */
export type HttpError = Error & { status?: number; type?: string; limit?: number };

/** Only the operator is told why a store is down, since the reason can name servers and paths. */
export function problemFor(error: unknown, forOperator: boolean): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof UserError) return new Problem(400, error.message);
  if (error instanceof Unavailable) {
    return tryLater(503, forOperator ? error.message : "Freshet cannot do this right now. Try again shortly.", 5);
  }
  const { status = 500, type, limit, message } = Object(error) as HttpError;
  if (type === "entity.too.large") return new Problem(413, `The body is larger than the limit of ${limit} bytes.`);
  if (type === "entity.parse.failed") return new Problem(400, `The body is not valid JSON: ${message}`);
  if (status >= 400 && status < 500) return new Problem(status, message);
  return new Problem(500, "Something went wrong in Freshet. The cause is in its log.");
}

export function send(response: Response, status: number, type: string, body: string, encoding?: "latin1"): void {
  // Not response.send(), whose parsing and rewriting of headers is a tenth of a search's time.
  response.writeHead(status, {
    "Content-Type": type,
    "Content-Length": Buffer.byteLength(body, encoding),
    "X-Content-Type-Options": "nosniff",
    // Only some routes need it, but one header set beforehand sends all of them down Node's slower path.
    Vary: "Origin",
  });
  response.end(body, encoding ?? "utf8");
}

export const sendProblem = (response: Response, { status, document }: Problem): void =>
  send(response, status, PROBLEM_TYPE, document);
