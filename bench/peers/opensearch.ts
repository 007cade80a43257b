import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { batchesOf } from "../../platform/batches.js";
import { freePort, megabytesIn, Program, scratchFolder } from "../support/program.js";
import type { Peer } from "./peer.js";

const NOBODY = 65534;
const text = { type: "text", analyzer: "english" };
const INDEX = {
  settings: { number_of_shards: 1, number_of_replicas: 0, refresh_interval: "-1", "requests.cache.enable": false },
  mappings: {
    properties: {
      url: { type: "keyword" },
      title: text,
      headings: text,
      body: { ...text, term_vector: "with_positions_offsets" },
    },
  },
};

async function start(programs: string, folder: string, port: number): Promise<Program> {
  const home = join(programs, "libexec/opensearch");
  const config = join(folder, "config");
  mkdirSync(join(home, "plugins"), { recursive: true });
  cpSync(join(home, "config"), config, { recursive: true });
  const options = join(config, "jvm.options");
  writeFileSync(options, readFileSync(options, "utf8").replace(/^.*gc\.log.*$/gm, ""));
  // OpenSearch will not run as root, so root runs it as a user with no rights beyond this folder.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  for (const name of ["", ...readdirSync(folder, { recursive: true, encoding: "utf8" })])
    chmodSync(join(folder, name), 0o777);
  const settings = {
    "discovery.type": "single-node",
    "network.host": "127.0.0.1",
    "http.port": port,
    "transport.port": await freePort(),
    "path.data": join(folder, "data"),
    "path.logs": folder,
    "cluster.routing.allocation.disk.threshold_enabled": false,
  };
  const env = {
    JAVA_HOME: join(programs, "lib/jvm"),
    OPENSEARCH_PATH_CONF: config,
    OPENSEARCH_JAVA_OPTS: "-Xms2g -Xmx2g",
  };
  const args = Object.entries(settings).map(([name, value]) => `-E${name}=${value}`);
  return new Program(join(home, "bin/opensearch"), args, { ...user, env, cwd: folder });
}

/** One merged shard, term vectors and the fast vector highlighter: its fastest way to the top 10 with snippets. */
export const opensearch: Peer = async (programs, documents) => {
  const [folder, port] = [await scratchFolder(), await freePort()];
  const program = await start(programs, folder, port);
  const call = async (method: string, path: string, body?: string) => {
    const headers = { "content-type": "application/json" };
    const answer = await (await fetch(`http://127.0.0.1:${port}${path}`, { method, headers, body })).text();
    if (/"error":|"errors":true/.test(answer)) throw new Error(answer.slice(0, 500));
    return answer;
  };
  await program.until(() => call("GET", "/_cluster/health?wait_for_status=green"), 500);
  await call("PUT", "/pages", JSON.stringify(INDEX));
  for (const batch of batchesOf(documents, 8 << 20, ({ body }) => body.length)) {
    await call("POST", "/pages/_bulk", batch.map((page) => `{"index":{}}\n${JSON.stringify(page)}\n`).join(""));
  }
  for (const action of ["_refresh", "_forcemerge?max_num_segments=1", "_refresh", "_flush"]) {
    await call("POST", `/pages/${action}`);
  }
  return {
    ...{ program, port, warmUpSeconds: 120 },
    indexMb: megabytesIn(join(folder, "data")),
    request: (query) => ({
      path: "/pages/_search",
      body: {
        query: { multi_match: { query, fields: ["title^2", "headings^1.5", "body"], type: "most_fields" } },
        _source: ["url", "title"],
        track_total_hits: 1000,
        highlight: { fields: { body: { type: "fvh", number_of_fragments: 1, fragment_size: 200 } } },
      },
    }),
    urlsIn: (answer: { hits: { hits: { _source: { url: string } }[] } }) =>
      answer.hits.hits.map((hit) => hit._source.url),
  };
};
