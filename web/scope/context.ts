import type { Database } from "../../platform/clickhouse/database.js";
import type { Log } from "../../platform/log/log.js";
import type { Logger } from "../../platform/logger.js";
import type { Settings } from "../../schemas/settings/settings.js";
import type { RuleBook } from "./rule-book.js";

/** What every stage and job is made with. They read through it, and write only through their output. */
export interface Context {
  database: Database;
  log: Pick<Log, "ends" | "committed" | "liveGroups">;
  settings: Settings;
  ruleBook: RuleBook;
  logger: Logger;
  /** Where this process serves the API, if it does. */
  localUrl?: string;
}
