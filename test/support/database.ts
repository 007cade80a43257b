import { drainPending } from "chdb";
import { onTestFinished } from "vitest";
import { Database } from "../../platform/clickhouse/database.js";
import { embeddedConnections } from "../../platform/clickhouse/embedded.js";
import { migrate } from "../../platform/clickhouse/migrate.js";
import { scratchFolder } from "./scratch.js";

/** An empty, migrated, embedded ClickHouse that lasts as long as the test. */
export async function testDatabase(options?) {
  const database = new Database(await embeddedConnections(await scratchFolder(), options));
  // Closing does not wait for a statement that was given up, and the engine holds one folder at a time.
  onTestFinished(() => database.close().then(drainPending));
  await migrate(database);
  return database;
}
