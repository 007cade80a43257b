import { Database } from "../platform/clickhouse/database.js";
import { embeddedConnections } from "../platform/clickhouse/embedded.js";
import { openEmbeddedLog } from "../platform/log/embedded.js";
import { createLocalCodec } from "../platform/registry/local.js";
import type { Stores } from "../platform/stores.js";
import type { DataFolder } from "./data-folder.js";

export async function openStores(folder: DataFolder): Promise<Stores> {
  return {
    log: await openEmbeddedLog(folder.folder("log")),
    codec: createLocalCodec(),
    database: new Database(await embeddedConnections(folder.folder("clickhouse"))),
  };
}

export async function closeStores({ log, database }: Stores): Promise<void> {
  await log.close();
  await database.close();
}
