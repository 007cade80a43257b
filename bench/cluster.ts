// Crawls sites that you serve yourself, embedded and then on Kafka, and drains a producer's backlog. Starts its own
// servers as `npm run services` does: node dist/bench/cluster.js [--urls N] [URL...]
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { Database } from "../platform/clickhouse/database.js";
import { serverConnections } from "../platform/clickhouse/servers.js";
import { sql } from "../platform/clickhouse/sql.js";
import { openKafkaLog } from "../platform/log/kafka.js";
import { distance } from "../platform/log/log.js";
import { packagePath } from "../platform/package-root.js";
import { kafkaSettings } from "../schemas/settings/cluster.js";
import { urlsSubmitted } from "../schemas/topics.js";
import { FULL_SPEED, freshetCommand } from "./support/freshet.js";
import { freePort, megabytesIn, scratchFolder, secondsFor, usageOf } from "./support/program.js";
import { type Cell, printTable, step } from "./support/report.js";

const URLS_A_WRITE = 20_000;
const MEMORY_SAMPLES = [0.1, 0.25, 0.5, 0.75, 1];

const { values, positionals: seeds } = parseArgs({
  options: { urls: { type: "string", default: "1000000" } },
  allowPositionals: true,
});

async function startServer(file: string, factory: string) {
  const folder = await scratchFolder();
  const create = (await import(pathToFileURL(packagePath("scripts", "services", file)).href))[factory];
  const server = await (await create({ folder, port: await freePort(), tcpPort: await freePort() })).start();
  return { folder, address: server.address as string, cpuSeconds: () => usageOf(server.child.pid).cpuSeconds };
}

step("starting Kafka and ClickHouse");
const kafka = await startServer("kafka.mjs", "kafkaServer");
const clickHouse = await startServer("clickhouse.mjs", "clickHouseServer");
const onServers = { FRESHET_KAFKA_BROKERS: kafka.address, FRESHET_CLICKHOUSE_URL: clickHouse.address };
const database = new Database(serverConnections([clickHouse.address]));
const log = openKafkaLog({ ...kafkaSettings.parse({}), brokers: [kafka.address] }, (work) => work());
// Makes the topics and tables, which a cluster does once in its life.
await freshetCommand(["status", "--data", await scratchFolder()], onServers).finished();

async function crawl(name: string, env: NodeJS.ProcessEnv) {
  step(`crawling ${name}`);
  const data = await scratchFolder();
  const before = [kafka.cpuSeconds(), clickHouse.cpuSeconds()];
  const program = freshetCommand(["crawl", "--json", "--data", data, ...FULL_SPEED, ...seeds], env);
  const seconds = await secondsFor(() => program.finished());
  const pages = Number(/"pages_indexed": *(\d+)/.exec(program.output)?.[1]);
  const [own, ...servers] = [
    program.usage().cpuSeconds,
    kafka.cpuSeconds() - before[0],
    clickHouse.cpuSeconds() - before[1],
  ].map((cpuSeconds) => (1000 * cpuSeconds) / pages);
  return { data, pages, own, row: [name, pages, pages / seconds, own, ...servers] };
}

async function compareCrawls(): Promise<void> {
  const embedded = await crawl("embedded", { FRESHET_KAFKA_BROKERS: "", FRESHET_CLICKHOUSE_URL: "" });
  const { data, pages, own, row } = await crawl("on Kafka", onServers);
  printTable(
    ["crawl", "pages", "pages/s", "CPU ms a page: Freshet", "Kafka", "ClickHouse", "Freshet against embedded"],
    [embedded.row.slice(0, 4).concat("", "", 1), [...row, own / embedded.own]],
  );
  const tables = await database.rows<{ table: string; bytes: number }>(sql`
    SELECT table, sum(bytes_on_disk) AS bytes FROM system.parts WHERE database = 'freshet' AND active
    GROUP BY table HAVING bytes > ${pages * 10} ORDER BY bytes DESC`);
  printTable(
    ["store", "bytes a page"],
    [
      ...tables.map(({ table, bytes }): Cell[] => [`ClickHouse: ${table}`, bytes / pages]),
      ["Kafka", (megabytesIn(join(kafka.folder, "data")) * 1e6) / pages],
      ["serving index", (megabytesIn(join(data, "serving-index")) * 1e6) / pages],
    ],
  );
}

/** Only admission runs, so none of these URLs is fetched. */
async function drainBacklog(count: number): Promise<void> {
  step(`sending ${count} URLs`);
  const topic = urlsSubmitted.name;
  for (let from = 0; from < count; from += URLS_A_WRITE) {
    const urls = Array.from(
      { length: Math.min(URLS_A_WRITE, count - from) },
      (_, at) => `https://site-${(from + at) % 5000}.test/articles/${(from + at).toString(36)}/about-rivers`,
    );
    await log.append(urls.map((url) => ({ topic, key: url, value: Buffer.from(url) })));
  }
  step("admitting them");
  const admit = freshetCommand(["run", "admit"], onServers);
  await admit.until(() => admit.output.includes("Running"));
  const memory: number[] = [];
  const seconds = await secondsFor(async () => {
    for (const share of MEMORY_SAMPLES) {
      await admit.until(async () => distance({}, await log.committed("admit", [topic])) >= count * share, 100);
      memory.push(admit.usage().memoryMb);
    }
  });
  const { cpuSeconds } = admit.usage();
  await admit.stop();
  const [{ admitted }] = await database.rows<{ admitted: number }>(
    sql`SELECT count() AS admitted FROM freshet.known_urls FINAL WHERE endsWith(host, '.test') AND wantedAt > 0`,
  );
  printTable(
    ["URLs admitted", "a second", "a CPU-second", ...MEMORY_SAMPLES.map((share) => `MB at ${share * 100}%`)],
    [[admitted, admitted / seconds, admitted / cpuSeconds, ...memory]],
  );
}

if (seeds.length > 0) await compareCrawls();
if (Number(values.urls) > 0) await drainBacklog(Number(values.urls));
process.exit();
