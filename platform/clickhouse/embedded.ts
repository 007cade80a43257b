import { mkdir, open, rm } from "node:fs/promises";
import { join } from "node:path";
import { type ClickHouseClient, createClient } from "@clickhouse/client";
import PQueue from "p-queue";
import { packagePath } from "../package-root.js";
import { tuneAllocators } from "./allocators.js";
import { type Connections, SESSION_SETTINGS } from "./database.js";

/** Each connection runs one statement at a time, on a thread of libuv's pool. */
const CONNECTIONS = 8;
/** A statement that has not returned by then is left to itself and made again, as every one may be. */
const PATIENCE = { insertMs: 20_000, otherMs: 15 * 60_000 };
const MORE_MS = { aMegabyte: 2_000, aRow: 1 };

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

const bytesIn = (pieces: readonly Uint8Array[]) => pieces.reduce((sum, { length }) => sum + length, 0);

async function writePieces(path: string, pieces: readonly Uint8Array[]): Promise<void> {
  const file = await open(path, "w");
  const { bytesWritten } = await file.writev([...pieces]).finally(() => file.close());
  if (bytesWritten < bytesIn(pieces)) throw new Error("not enough space for rows");
}

/** ClickHouse in this process. Only the main thread may call this, for one folder at a time. */
export async function embeddedConnections(path: string, { insertMs, otherMs } = PATIENCE): Promise<Connections> {
  tuneAllocators();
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
  const clients: ClickHouseClient[] = [];
  const connect = async () => {
    const client = createClient({ connection: createChdbConnection({ path }) } as Parameters<typeof createClient>[0]);
    clients.push(client);
    await client.command({ query: SETUP });
    return client;
  };
  const free: ClickHouseClient[] = [];
  async function lend<T>(work: (client: ClickHouseClient) => Promise<T>): Promise<T> {
    const client = free.pop() ?? (await connect());
    try {
      const result = await work(client);
      free.push(client);
      return result;
    } catch (error) {
      // A failed statement leaves its partial output behind, to be returned ahead of the next one's.
      await client.ping({ select: true });
      // The next try goes to another connection, in case this one is at fault.
      free.unshift(client);
      throw error;
    }
  }
  // The embedded connection takes only text, so binary rows go through a file. That is named by its descriptor,
  // since ClickHouse reads a path as a pattern, and one that matches nothing as no rows.
  async function insertThroughFile(table: string, avro: readonly Uint8Array[]): Promise<void> {
    const path = join(incoming, String(files++));
    const file = await writePieces(path, avro)
      .then(() => open(path))
      .finally(() => rm(path, { force: true }));
    const query = `INSERT INTO ${table} FROM INFILE '/dev/fd/${file.fd}' FORMAT Avro`;
    await lend((client) => client.command({ query })).finally(() => file.close());
  }
  let isClosed = false;
  async function within<T>(timeout: number, work: () => Promise<T>): Promise<T> {
    // A new connection would start the engine again.
    if (isClosed) throw new Error("it has been closed");
    return queue.add(work, { timeout, throwOnTimeout: true });
  }
  return {
    use: (work, rows) => within(rows ? insertMs + MORE_MS.aRow * rows : otherMs, () => lend(work)),
    isExclusive: true,
    insertAvro: (table, avro) =>
      within(insertMs + (MORE_MS.aMegabyte * bytesIn(avro)) / 2 ** 20, () => insertThroughFile(table, avro)),
    async close() {
      isClosed = true;
      await queue.onIdle();
      await Promise.all(clients.splice(0).map((client) => client.close()));
      engine.close();
    },
  };
}
