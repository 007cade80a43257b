// `npm run services`: real Kafka and ClickHouse on loopback, with no Docker, until stopped.
import "./build.mjs";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { clickHouseServer } from "./services/clickhouse.mjs";
import { kafkaServer, SERVICES_FOLDER } from "./services/kafka.mjs";
import { freePort } from "./services/server.mjs";

mkdirSync(SERVICES_FOLDER, { recursive: true });
const folder = mkdtempSync(join(SERVICES_FOLDER, "run-"));
const servers = [];
let isStopping = false;

async function stop(failure) {
  if (isStopping) return;
  isStopping = true;
  if (failure) console.error(failure.message);
  await Promise.all(servers.map((server) => server.stop()));
  rmSync(folder, { recursive: true, force: true });
  process.exit(failure ? 1 : 0);
}

async function serve(variable, name, create) {
  const server = await create({ folder: join(folder, name), port: await freePort(), tcpPort: await freePort() });
  servers.push(server);
  await server.start();
  console.log(`${variable}=${server.address}`);
  await server.exited;
  throw new Error(`${server.name} has stopped`);
}

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stop());
await Promise.all([
  serve("FRESHET_KAFKA_BROKERS", "kafka", kafkaServer),
  serve("FRESHET_CLICKHOUSE_URL", "clickhouse", clickHouseServer),
]).catch(stop);
