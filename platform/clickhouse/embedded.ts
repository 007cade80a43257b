import { mkdir, open, rm } from "node:fs/promises";
import { join } from "node:path";
import { type ClickHouseClient, createClient } from "@clickhouse/client";
import PQueue from "p-queue";
import { packagePath } from "../package-root.js";
import { type Connections, SESSION_SETTINGS } from "./database.js";

/** Each connection runs one statement at a time, on a thread of libuv's pool. */
const CONNECTIONS = 8;

/** Compiling, logging and profiling each cost more than most of the pipeline's statements do. */
const FRUGAL_SETTINGS = {
  compile_expressions: 0,
  compile_aggregate_expressions: 0,
  compile_sort_description: 0,
  log_queries: 0,
  query_profiler_real_time_period_ns: 0,
  query_profiler_cpu_time_period_ns: 0,
  use_statistics: 0,
  max_read_buffer_size_local_fs: 65536,
  async_insert: 0,
};

const SETUP = `SET ${Object.entries({ ...SESSION_SETTINGS, ...FRUGAL_SETTINGS })
  .map(([name, value]) => `${name} = '${value}'`)
  .join(", ")}`;

async function writePieces(path: string, pieces: readonly Uint8Array[]): Promise<void> {
  const file = await open(path, "w");
  const { bytesWritten } = await file.writev([...pieces]).finally(() => file.close());
  if (bytesWritten < pieces.reduce((sum, { length }) => sum + length, 0)) throw new Error("not enough space for rows");
}

/** ClickHouse in this process. Only the main thread may call this, for one folder at a time. */
export async function embeddedConnections(path: string): Promise<Connections> {
  // Its allocator reads this as it loads, and would keep each statement's memory for five seconds.
  process.env.JE_MALLOC_CONF ??= "dirty_decay_ms:1000";
  const [{ Session }, { createChdbConnection }] = await Promise.all([import("chdb"), import("chdb/connection")]);
  // The first session starts the engine, and only a bare one can be given its configuration.
  const engine = new Session(path, {
    connectionArgs: [`--config-file=${packagePath("platform/clickhouse/embedded.xml")}`],
  });
  const incoming = join(path, "incoming");
  await rm(incoming, { recursive: true, force: true });
  await mkdir(incoming);
  let files = 0;

  const queue = new PQueue({ concurrency: CONNECTIONS });
  const connect = async () => {
    const client = createClient({ connection: createChdbConnection({ path }) } as Parameters<typeof createClient>[0]);
    await client.command({ query: SETUP });
    return client;
  };
  const free: ClickHouseClient[] = [];
  const use: Connections["use"] = (work) =>
    queue.add(
      async () => {
        const client = free.pop() ?? (await connect());
        try {
          return await work(client);
        } catch (error) {
          // A failed statement leaves its partial output behind, to be returned ahead of the next one's.
          await client.ping({ select: true });
          throw error;
        } finally {
          free.push(client);
        }
      },
      { throwOnTimeout: true },
    );
  return {
    use,
    isExclusive: true,
    // The embedded connection takes only text, so binary rows go through a file. That is named by its descriptor,
    // since ClickHouse reads a path as a pattern, and one that matches nothing as no rows.
    async insertAvro(table, avro) {
      const path = join(incoming, String(files++));
      const file = await writePieces(path, avro)
        .then(() => open(path))
        .finally(() => rm(path, { force: true }));
      const query = `INSERT INTO ${table} FROM INFILE '/dev/fd/${file.fd}' FORMAT Avro`;
      await use((client) => client.command({ query })).finally(() => file.close());
    },
    async close() {
      await queue.onIdle();
      await Promise.all(free.splice(0).map((client) => client.close()));
      engine.close();
    },
  };
}
