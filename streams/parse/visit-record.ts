import { hasDates, type PageFetched, type Visit } from "../../schemas/records/crawl.js";
import { nextInterval, type Rhythm, retryWait } from "./revisit.js";

export type Finding = Pick<Visit, "status" | "reason"> & Partial<Visit>;

export const INDEXED = "It was fetched and is in the index.";
/** A URL that was not asked for, as its host was being left alone, waits an hour at most. */
const MOST_FAILURES_OF_A_HOST = 4;

function blankVisit({ task, fetchedAt, httpStatus, fetchMs }: PageFetched): Visit {
  return {
    url: task.url,
    visitedAt: task.leasedAt,
    kind: task.kind,
    depth: task.depth,
    status: "failed",
    reason: "",
    crawledAt: httpStatus > 0 ? fetchedAt : (task.previous?.crawledAt ?? 0),
    httpStatus,
    fetchMs,
    robots: httpStatus > 0 ? "allowed" : "unknown",
    redirectTo: "",
    checksum: "",
    textHash: "",
    etag: "",
    lastModified: "",
    language: "",
    country: "",
    changedAt: task.previous?.kind === task.kind ? task.previous.changedAt : 0,
    isDated: hasDates(task),
    failures: 0,
    failuresBefore: task.previous?.failures ?? 0,
    intervalSeconds: 0,
    waitSeconds: 0,
  };
}

/** A wait counts from the lease, which may have been a while before the fetch. */
const waitAfter = ({ task, fetchedAt }: PageFetched, seconds: number) =>
  seconds + Math.max(0, Math.floor((fetchedAt - task.leasedAt) / 1000));

/** The record of a visit that found something out. */
export function visitWith(page: PageFetched, finding: Finding, rhythm: Rhythm): Visit {
  const { previous } = page.task;
  const visit = { ...blankVisit(page), ...finding };
  if (page.outcome === "refused" || page.origin === "import") return visit;
  const hasChanged = visit.textHash !== (previous?.textHash ?? "") || visit.status !== previous?.status;
  const intervalSeconds = nextInterval(previous, hasChanged, rhythm);
  const validators = page.outcome === "content" && {
    checksum: page.checksum,
    etag: page.etag,
    lastModified: page.lastModified,
  };
  return {
    ...visit,
    ...validators,
    changedAt: hasChanged && page.outcome === "content" ? page.fetchedAt : visit.changedAt,
    intervalSeconds,
    waitSeconds: waitAfter(page, intervalSeconds),
  };
}

export function unchangedVisit(page: PageFetched, previous: Visit, rhythm: Rhythm): Visit {
  const { visitedAt, crawledAt, httpStatus, fetchMs, failuresBefore } = blankVisit(page);
  const intervalSeconds = nextInterval(previous, false, rhythm);
  return {
    ...previous,
    ...{ visitedAt, crawledAt, httpStatus, fetchMs, failuresBefore, intervalSeconds },
    reason: previous.failures > 0 ? INDEXED : previous.reason,
    etag: page.etag || previous.etag,
    lastModified: page.lastModified || previous.lastModified,
    failures: 0,
    waitSeconds: waitAfter(page, intervalSeconds),
  };
}

/** A failure is no evidence: a page that was in the index stays there. */
export function failedVisit(page: PageFetched, reason: string, rhythm: Rhythm): Visit {
  const { previous } = page.task;
  const blank = blankVisit(page);
  const failures = (previous?.failures ?? 0) + 1;
  const wasAsked = page.httpStatus > 0 || page.retryAfterSeconds === 0;
  const ownFailures = wasAsked ? failures : Math.min(failures, MOST_FAILURES_OF_A_HOST);
  const waitSeconds = waitAfter(page, retryWait(ownFailures, page.retryAfterSeconds, rhythm));
  if (previous?.status !== "indexed" || previous.kind !== blank.kind || blank.kind === "feed")
    return { ...blank, reason, failures, waitSeconds };
  const { visitedAt, crawledAt, httpStatus, depth } = blank;
  const kept = `${reason} What was fetched before stays in the index.`;
  // The content was not read at this depth, so the next answer must be read in full.
  const checksum = previous.depth === depth ? previous.checksum : "";
  return {
    ...previous,
    visitedAt,
    crawledAt,
    httpStatus,
    depth,
    isDated: blank.isDated,
    checksum,
    reason: kept,
    failures,
    failuresBefore: previous.failures,
    waitSeconds,
  };
}
