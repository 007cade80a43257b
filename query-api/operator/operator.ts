import { batchesOf } from "../../platform/batches.js";
import { registeredSchemas, registerSchema } from "../../platform/registry/registered.js";
import { Output } from "../../platform/runner/processor.js";
import { type Stores, writeOutput } from "../../platform/stores.js";
import { reindexSteps, searchesMade, urlsSubmitted } from "../../schemas/topics.js";
import type { Context } from "../../web/scope/context.js";
import { originOf } from "../../web/url.js";
import { createPushOperations } from "../news/push/operations.js";
import type { Operations, SearchMade } from "../operations.js";
import { runUserSql } from "../sql/run-user-sql.js";
import { backupPiece } from "./backup.js";
import { listDeadLetters, replayDeadLetters } from "./dead-letters.js";
import { Sources } from "./sources.js";
import type { StatusReader } from "./status.js";
import { sortSubmitted } from "./submit.js";
import { why } from "./url-states.js";

/** Few enough that taking in a record of them holds up no search. */
const SEARCHES_A_RECORD = 50;

const recordsOf = (all: SearchMade[]) =>
  Array.from(
    batchesOf(all, SEARCHES_A_RECORD, () => 1),
    (searches) => ({ searches }),
  );

/** Unlike a stage, these do not wait out a store that is down: the caller is told, and may ask again. */
export function createOperations(context: Context, stores: Stores, status: StatusReader): Operations {
  const write = (output: Output) => writeOutput(stores, output);
  const sources = new Sources(context, write);
  return {
    ...createPushOperations(context, write),
    async submit(texts, { anonymous }) {
      const { urls, rejected } = sortSubmitted(texts, await context.ruleBook.current(), anonymous);
      await write(
        new Output().send(
          urlsSubmitted,
          urls.map((url) => ({ url, anonymous })),
        ),
      );
      return { accepted: urls.length, rejected };
    },
    why: (url) => why(context, url),
    addSource: async (source) => (await sources.list(await sources.add([source])))[0],
    addFeeds: (urls) => sources.addFeeds(urls),
    listSources: () => sources.list(),
    removeSource: (url) => sources.remove(url),
    async siteOrigins() {
      const sites = (await context.ruleBook.current()).sources.filter(({ scope }) => scope);
      return [...new Set(sites.map(({ scope }) => originOf(scope)))];
    },
    status: () => status.read(),
    sql: (text) => runUserSql(stores.database, text),
    recordSearches: (searches) => write(new Output().send(searchesMade, recordsOf(searches))),
    deadLetters: (limit) => listDeadLetters(stores, limit),
    replayDeadLetters: () => replayDeadLetters(stores),
    backupPiece: (from) => backupPiece(stores.database, status, from),
    registeredSchemas: () => registeredSchemas(stores.database),
    registerSchema: (added) => registerSchema(stores.database, added),
    reindex: () => write(new Output().send(reindexSteps, [{ afterUrl: "" }])),
  };
}
