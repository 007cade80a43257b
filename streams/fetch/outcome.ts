import { STATUS_CODES } from "node:http";
import type { PageFetched, UrlScheduled } from "../../schemas/records/crawl.js";
import { charsetOf } from "../../text/reading/file-types.js";
import type { Failure, Reply } from "../../web/http-client.js";
import { directivesOf } from "../../web/robots-directives.js";
import { checksumOf, packBody } from "../../web/stored-body.js";
import { normalizeUrl } from "../../web/url.js";
import { retryAfterMsOf } from "./host-clock.js";
import type { Paused } from "./polite-client.js";

export type Outcome = Pick<PageFetched, "outcome"> & Partial<PageFetched>;

const REDIRECTS = new Set([300, 301, 302, 303, 307, 308]);
const MAX_HEADER_LENGTH = 1000;

export const failed = (reason: string, retryAfterMs = 0): Outcome => ({
  outcome: "failed",
  reason,
  retryAfterSeconds: Math.ceil(retryAfterMs / 1000),
});

/** A page that is in the index stays there: neither a change of DNS nor a page's growth shows that it is gone. */
export const unfitUnlessIndexed = ({ previous }: UrlScheduled, reason: string): Outcome =>
  previous?.status === "indexed" ? failed(reason) : { outcome: "unfit", reason };

export const isWorthAnotherTry = (result: Reply | Failure | Paused): boolean =>
  "failure" in result
    ? result.failure === "network"
    : "status" in result && [429, 502, 503, 504].includes(result.status);

export const isUnchangedButNoindex = (result: Reply | Failure | Paused): boolean =>
  "status" in result && result.status === 304 && directivesOf(result.headers["x-robots-tag"] ?? "", []).noindex;

function meaningOf(task: UrlScheduled, { status, headers, body, skipped }: Reply): Outcome {
  const answered = `The server answered ${status} ${STATUS_CODES[status] ?? ""}`.trim();
  if (status === 304 && task.previous?.checksum) return { outcome: "unchanged" };
  if (status === 404 || status === 410) return { outcome: "gone", reason: `${answered}.` };
  if (REDIRECTS.has(status)) {
    const location = headers.location ? normalizeUrl(headers.location, task.url) : undefined;
    const cause = headers["set-cookie"] ? " to set a cookie: give the cookie in the site's settings" : "";
    if (location === task.url) return failed(`It redirects to itself${cause}.`);
    return location ? { outcome: "redirect", location } : failed(`${answered}, with no web address to go to.`);
  }
  if (status !== 200 && status !== 203) return failed(`${answered}.`, retryAfterMsOf(headers["retry-after"]));
  if (skipped)
    return {
      outcome: "unfit",
      reason: `Its type, ${headers["content-type"]?.slice(0, 100)}, is not one that is indexed.`,
    };
  const checksum = checksumOf(body, headers["x-robots-tag"] ?? "", charsetOf(headers["content-type"]) ?? "");
  if (checksum === task.previous?.checksum) return { outcome: "unchanged" };
  return { outcome: "content", checksum, body: packBody(body) };
}

/** What a server's answer, or the lack of one, means for the page. */
export function outcomeOf(task: UrlScheduled, result: Reply | Failure | Paused): Outcome {
  if ("pausedForMs" in result) {
    return failed(
      "The server asked for a pause or stopped answering, so it is being left alone for now.",
      result.pausedForMs,
    );
  }
  if ("failure" in result) {
    const mayPass = result.failure === "network" || result.failure === "timeout";
    return mayPass ? failed(result.reason) : unfitUnlessIndexed(task, result.reason);
  }
  const header = (name: string) => result.headers[name]?.slice(0, MAX_HEADER_LENGTH) ?? "";
  return {
    httpStatus: result.status,
    fetchMs: Math.round(result.ms),
    address: result.address,
    contentType: header("content-type"),
    contentLanguage: header("content-language"),
    robotsHeader: header("x-robots-tag"),
    linkHeader: task.kind === "feed" ? header("link") : "",
    etag: header("etag").split("\n")[0],
    lastModified: header("last-modified").split("\n")[0],
    ...meaningOf(task, result),
  };
}
