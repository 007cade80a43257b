import { type ClickHouseClient, createClient } from "@clickhouse/client";
import PQueue from "p-queue";
import { type Connections, SESSION_SETTINGS } from "./database.js";

/** Each connection runs one statement at a time, on a thread of libuv's pool. */
const CONNECTIONS = 8;

const SETUP = `SET ${Object.entries(SESSION_SETTINGS)
  .map(([name, value]) => `${name} = '${value}'`)
  .join(", ")}`;

/** ClickHouse in this process. Only the main thread may call this, for one folder at a time. */
export async function embeddedConnections(path: string): Promise<Connections> {
  const { createChdbConnection } = await import("chdb/connection");
  const queue = new PQueue({ concurrency: CONNECTIONS });
  const connect = async () => {
    const client = createClient({ connection: createChdbConnection({ path }) } as Parameters<typeof createClient>[0]);
    await client.command({ query: SETUP });
    return client;
  };
  const free: ClickHouseClient[] = [await connect()];
  return {
    use: (work) =>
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
      ),
    async close() {
      await queue.onIdle();
      await Promise.all(free.splice(0).map((client) => client.close()));
    },
  };
}
