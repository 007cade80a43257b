import type { Processor } from "../platform/runner/processor.js";
import { pagesFetched, pagesFetchedUrgent } from "../schemas/topics.js";
import type { Context } from "../web/scope/context.js";
import { admit } from "./admit/admit.js";
import { fetch } from "./fetch/fetch.js";
import { parseStage } from "./parse/parse.js";
import { index, links, record, searches, setAside, standings, store } from "./sinks/sinks.js";

export const STAGES: readonly Processor<Context>[] = [
  admit,
  fetch,
  store,
  parseStage("parse", pagesFetched, false),
  parseStage("parse-urgent", pagesFetchedUrgent, true),
  record,
  index,
  links,
  standings,
  searches,
  setAside,
];
