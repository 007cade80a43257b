import { onTestFinished } from "vitest";
import { Database } from "../../platform/clickhouse/database.js";
import { embeddedConnections } from "../../platform/clickhouse/embedded.js";
import { migrate } from "../../platform/clickhouse/migrate.js";
import { scratchFolder } from "./scratch.js";

/** An empty, migrated, embedded ClickHouse that lasts as long as the test. */
export async function testDatabase(options?) {
  const database = new Database(await embeddedConnections(await scratchFolder(), options));
  onTestFinished(() => database.close());
  await migrate(database);
  return database;
}
