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
  const config = join(folder, "config.xml");
  const layout = shards.map((at) => `<shard><replica><host>${HOST}</host><port>${at}</port></replica></shard>`);
  await mkdir(folder, { recursive: true });
  await writeFile(
    config,
    `<clickhouse>
      <listen_host>${HOST}</listen_host><http_port>${port}</http_port><tcp_port>${tcpPort}</tcp_port>
      <remote_servers>${shards.length > 0 ? `<freshet>${layout.join("")}</freshet>` : ""}</remote_servers>
    </clickhouse>`,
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
