import { existsSync, readdirSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { HOST, Server } from "./server.mjs";

function engineLibrary() {
  const packages = join(import.meta.dirname, "..", "..", "node_modules", "@chdb");
  return readdirSync(packages)
    .map((name) => join(packages, name, "libchdb.so"))
    .find(existsSync);
}

/** A ClickHouse server, not yet started. `shards` are the TCP ports of the servers in the cluster "freshet". */
export async function clickHouseServer({ folder, port, tcpPort, shards = [] }) {
  const config = join(folder, "config.yaml");
  const shard = shards.map((at) => ({ replica: { host: HOST, port: at } }));
  const settings = { listen_host: HOST, http_port: port, tcp_port: tcpPort };
  await mkdir(folder, { recursive: true });
  await writeFile(
    config,
    JSON.stringify({ ...settings, ...(shards.length > 0 && { remote_servers: { freshet: { shard } } }) }),
  );
  const server = new Server({
    name: "ClickHouse",
    command: "python3",
    args: [
      join(import.meta.dirname, "clickhouse.py"),
      engineLibrary(),
      `--path=${join(folder, "data")}`,
      `--config-file=${config}`,
    ],
    port,
    logFile: join(folder, "server.log"),
  });
  return Object.assign(server, { address: `http://${HOST}:${port}` });
}
