import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import kafkajs from "kafkajs";
import { inject, onTestFinished } from "vitest";
import { openKafkaLog } from "../../platform/log/kafka.js";
import { kafkaSettings } from "../../schemas/settings/cluster.js";
import { clickHouseServer } from "../../scripts/services/clickhouse.mjs";
import { kafkaServer } from "../../scripts/services/kafka.mjs";
import { freePort } from "../../scripts/services/server.mjs";
import { scratchFolder } from "../support/scratch.js";

async function forThisTest(create, options) {
  const server = await create({
    folder: await scratchFolder(),
    port: await freePort(),
    tcpPort: await freePort(),
    ...options,
  });
  onTestFinished(async () => {
    const { exitCode, signalCode } = server.child ?? {};
    if (typeof exitCode === "number" || (signalCode && !server.child.killed)) {
      console.error(
        `${server.name} ended with ${exitCode ?? signalCode}:`,
        readFileSync(server.logFile, "utf8").slice(-3000),
      );
    }
    await server.stop();
  });
  return server;
}

/** Servers of the test's own, not yet started. */
export const ownKafka = (options?) => forThisTest(kafkaServer, options);
export const ownClickHouse = (options?) => forThisTest(clickHouseServer, options);

export const listed = (servers) => servers.map(({ address }) => address).join();

/** The servers after the shards hold no rows, and only pass statements on. */
export async function shardedServers(shardCount, serverCount = shardCount) {
  const ports = await Promise.all(Array.from({ length: serverCount }, freePort));
  const shards = ports.slice(0, shardCount);
  return Promise.all(ports.map(async (tcpPort) => (await ownClickHouse({ tcpPort, shards })).start()));
}

export const testKafkaSettings = () => ({
  prefix: `test-${randomUUID().slice(0, 8)}.`,
  partitions: 4,
  session_timeout_ms: 6000,
});

const retry = (work) => work().catch(() => sleep(200).then(() => retry(work)));

export function kafkaLog({ brokers = inject("brokers"), password, ...settings } = {}) {
  const options = {
    ...kafkaSettings.parse({ ...testKafkaSettings(), ...settings }),
    brokers: brokers.split(","),
    password,
  };
  const log = openKafkaLog(options, retry);
  onTestFinished(() => log.close());
  return Object.assign(log, { prefix: options.prefix });
}

/** The shared broker, as somebody else's program reaches it. */
export const otherKafka = () =>
  new kafkajs.Kafka({ brokers: inject("brokers").split(","), logLevel: kafkajs.logLevel.NOTHING });

export async function kafkaAdmin() {
  const admin = otherKafka().admin();
  await admin.connect();
  onTestFinished(() => admin.disconnect());
  return admin;
}
