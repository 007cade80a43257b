import { bytes, enumeration, record, string, time, type ValueOf } from "../avro.js";

/** Wakes a job. It is sent once the change that it tells of is in ClickHouse. */
export const Signal = record("Signal", {
  cause: enumeration("Cause", ["change", "clock", "start", "fetcher_started"]),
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
