import { request } from "undici";
import { messageOf, Unavailable, UserError } from "../../platform/errors.js";
import { tryLater } from "../http/problem.js";

export interface PeerCall {
  token?: string;
  /** The visitor on whose behalf it is made. */
  address?: string;
  body?: unknown;
  timeoutMs: number;
}

/** Calls another Freshet process. Its refusal of a request is the caller's mistake, and all else an outage. */
export async function askPeer<Answer>(base: string, path: string, { token, address, body, timeoutMs }: PeerCall) {
  let status: number;
  let retryAfter: number;
  let answer: { detail?: string };
  try {
    const reply = await request(base.replace(/\/+$/, "") + path, {
      method: body === undefined ? "GET" : "POST",
      headers: { authorization: token && `Bearer ${token}`, "x-forwarded-for": address },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(timeoutMs),
    });
    status = reply.statusCode;
    retryAfter = Number(reply.headers["retry-after"]) || 1;
    const text = await reply.body.text();
    // A balancer with nothing behind it answers in its own words.
    answer = status < 300 || String(reply.headers["content-type"]).includes("json") ? JSON.parse(text) : {};
  } catch (error) {
    throw new Unavailable(`${base}: ${messageOf(error)}`);
  }
  if (status === 400) throw new UserError(answer.detail);
  if (status === 429) throw tryLater(429, answer.detail ?? "There are too many requests.", retryAfter);
  if (status >= 300) throw new Unavailable(`${base}: ${answer.detail ?? `it answered ${status}`}`);
  return answer as Answer;
}
