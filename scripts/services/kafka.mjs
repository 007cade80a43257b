import { execFile } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { freePort, HOST, Server } from "./server.mjs";

const POM = join(import.meta.dirname, "pom.xml");
export const SERVICES_FOLDER = join(import.meta.dirname, "..", "..", ".services");

async function run(command, args) {
  await promisify(execFile)(command, args).catch((error) => {
    const cause = error.code === "ENOENT" ? "it is not on the PATH" : error.stdout + error.stderr;
    throw new Error(`Kafka needs Java 17 and Maven, and ${command} failed: ${cause}`);
  });
}

async function fetchJars() {
  const version = createHash("sha256")
    .update(await readFile(POM))
    .digest("hex")
    .slice(0, 8);
  const folder = join(SERVICES_FOLDER, `kafka-jars-${version}`);
  if (!existsSync(folder)) {
    await run("mvn", ["-q", "-B", "-f", POM, "dependency:copy-dependencies", `-DoutputDirectory=${folder}.part`]);
    await rename(`${folder}.part`, folder);
  }
  return join(folder, "*");
}

/** One broker in KRaft mode, not yet started. `listeners` adds ports by protocol, and `properties` anything else. */
export async function kafkaServer({ folder, port, listeners = {}, properties = {} }) {
  const logLevel = "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn";
  const java = ["-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", logLevel, "-cp", await fetchJars()];
  const controller = `${HOST}:${await freePort()}`;
  const ports = Object.entries({ PLAINTEXT: port, ...listeners });
  const settings = {
    "node.id": 1,
    "process.roles": "broker,controller",
    "controller.quorum.voters": `1@${controller}`,
    "controller.listener.names": "CONTROLLER",
    listeners: [...ports.map(([protocol, at]) => `${protocol}://${HOST}:${at}`), `CONTROLLER://${controller}`],
    "listener.security.protocol.map": [...ports.map(([protocol]) => `${protocol}:${protocol}`), "CONTROLLER:PLAINTEXT"],
    "log.dirs": join(folder, "data"),
    "log.cleaner.dedupe.buffer.size": 8 << 20,
    "auto.create.topics.enable": false,
    "group.initial.rebalance.delay.ms": 0,
    "offsets.topic.num.partitions": 1,
    "offsets.topic.replication.factor": 1,
    "transaction.state.log.num.partitions": 1,
    "transaction.state.log.replication.factor": 1,
    "transaction.state.log.min.isr": 1,
    ...properties,
  };
  const file = join(folder, "server.properties");
  await mkdir(folder, { recursive: true });
  await writeFile(
    file,
    Object.entries(settings).map(([key, value]) => `${key}=${value}\n`),
  );
  if (!existsSync(join(folder, "data", "meta.properties"))) {
    await run("java", [...java, "kafka.tools.StorageTool", "format", "-t", randomUUID(), "-c", file]);
  }
  const logFile = join(folder, "server.log");
  const server = new Server({ name: "Kafka", command: "java", args: [...java, "kafka.Kafka", file], port, logFile });
  return Object.assign(server, { address: `${HOST}:${port}` });
}
