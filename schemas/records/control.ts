import { array, boolean, bytes, double, enumeration, int, record, string, time, type ValueOf } from "../avro.js";

/** Wakes a job. It is sent once the change that it tells of is in ClickHouse. */
export const Signal = record("Signal", {
  cause: enumeration("Cause", ["change", "clock", "leases_lost"]),
  at: time,
});
export type Signal = ValueOf<typeof Signal>;

export const DeadLetter = record("DeadLetter", {
  topic: string,
  stage: string,
  reason: string,
  at: time,
  key: string,
  /** The record as it arrived, so that it can be sent again. */
  value: bytes,
});
export type DeadLetter = ValueOf<typeof DeadLetter>;

export const SearchMade = record("SearchMade", {
  at: time,
  query: string,
  total: int,
  tookMs: double,
  /** Sixteen bits that tell clients apart and identify none. They go into no table. */
  client: int,
  privileged: boolean,
});
export type SearchMade = ValueOf<typeof SearchMade>;

/** Many to a record, since the log spends more on a record than on what a search adds to it. */
export const SearchesMade = record("SearchesMade", { searches: array(SearchMade) });

/** Asks for the repository's pages after `afterUrl` to be parsed again. */
export const ReindexStep = record("ReindexStep", { afterUrl: string });

export const signal = (cause: Signal["cause"] = "change"): Signal[] => [{ cause, at: Date.now() }];
