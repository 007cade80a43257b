import type { Processor } from "../platform/runner/processor.js";
import type { Context } from "../web/scope/context.js";
import { rank } from "./rank-job.js";
import { reindex } from "./reindex.js";
import { expedite, schedule } from "./schedule/schedule.js";
import { subscribe } from "./subscribe.js";

/** Each reads a topic of one partition, so however many copies run, one works at a time. */
export const JOBS: readonly Processor<Context>[] = [schedule, expedite, rank, reindex, subscribe];
