import { type Connections, Database } from "../platform/clickhouse/database.js";
import { migrate } from "../platform/clickhouse/migrate.js";
import { serverConnections } from "../platform/clickhouse/servers.js";
import { migrateServers } from "../platform/clickhouse/shards.js";
import type { Retry } from "../platform/log/kafka.js";
import type { Log } from "../platform/log/log.js";
import { createLocalCodec } from "../platform/registry/local.js";
import { registeredSchemas } from "../platform/registry/registered.js";
import type { Stores } from "../platform/stores.js";
import type { ClusterSettings } from "../schemas/settings/cluster.js";
import { TOPICS } from "../schemas/topics.js";
import type { DataFolder } from "./data-folder.js";
import type { Servers } from "./servers.js";

/** Where the topics and tables live: on the servers that are named, and otherwise in the folder. */
export interface Home {
  folder: DataFolder;
  servers: Servers;
}

export interface OpenStores extends Stores {
  /** Makes the tables and registers the schemas. Throws `Unavailable` while a server is down. */
  prepare(): Promise<void>;
}

async function openLog({ folder, servers }: Home, { kafka }: ClusterSettings, retry: Retry): Promise<Log> {
  const { brokers, kafkaPassword: password } = servers;
  return brokers
    ? (await import("../platform/log/kafka.js")).openKafkaLog({ ...kafka, brokers, password }, retry)
    : (await import("../platform/log/embedded.js")).openEmbeddedLog(folder.folder("log"));
}

async function connect({ folder, servers }: Home): Promise<Connections> {
  return servers.clickHouse
    ? serverConnections(servers.clickHouse)
    : (await import("../platform/clickhouse/embedded.js")).embeddedConnections(folder.folder("clickhouse"));
}

async function migrateEach(database: Database, urls: string[]): Promise<void> {
  const servers = urls.map((url) => new Database(serverConnections([url])));
  await migrateServers(database, servers).finally(() => Promise.all(servers.map((server) => server.close())));
}

/** Asks nothing of a server yet, so a process may start before them. */
export async function openStores(home: Home, settings: ClusterSettings, retry: Retry): Promise<OpenStores> {
  const log = await openLog(home, settings, retry);
  const database = new Database(await connect(home));
  const stores: OpenStores = {
    log,
    database,
    codec: createLocalCodec(() => registeredSchemas(database)),
    async prepare() {
      await (home.servers.clickHouse ? migrateEach(database, home.servers.clickHouse) : migrate(database));
      const { registry, brokers } = home.servers;
      if (!registry || !brokers) return;
      const { openRemoteCodec } = await import("../platform/registry/remote.js");
      stores.codec = await openRemoteCodec(registry, settings.kafka.prefix, TOPICS);
    },
  };
  return stores;
}

export async function closeStores({ log, database }: Stores): Promise<void> {
  await log.close();
  await database.close();
}
