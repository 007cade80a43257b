import type { Processor } from "../platform/runner/processor.js";
import { pagesFetched, pagesFetchedUrgent } from "../schemas/topics.js";
import type { Context } from "../web/scope/context.js";
import { admit } from "./admit/admit.js";
import { fetch } from "./fetch/fetch.js";
import { announce } from "./news/announce.js";
import { hints } from "./news/hints.js";
import { parseStage } from "./parse/parse.js";
import { index, links, record, searches, setAside, standings, store, stories } from "./sinks/sinks.js";

export const STAGES: readonly Processor<Context>[] = [
  admit,
  fetch,
  store,
  parseStage("parse", pagesFetched, false),
  parseStage("parse-urgent", pagesFetchedUrgent, true),
  hints,
  announce,
  record,
  index,
  links,
  standings,
  stories,
  searches,
  setAside,
];
