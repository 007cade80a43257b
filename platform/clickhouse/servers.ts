import { Readable } from "node:stream";
import { type ClickHouseClient, ClickHouseError, ClickHouseLogLevel, createClient } from "@clickhouse/client";
import { messageOf, UserError } from "../errors.js";
import { type Connections, SESSION_SETTINGS } from "./database.js";

const CONNECTIONS = 16;
const STATEMENT_MS = 60 * 60_000;

interface Server {
  /** Without the password, for messages. */
  host: string;
  client: ClickHouseClient;
  /** Has a connection of its own, so that a ping never queues behind statements. */
  probe: ClickHouseClient;
}

function connect(url: string, patienceMs: number): Server {
  if (!URL.canParse(url) || !/^https?:\/\//i.test(url)) {
    throw new UserError("FRESHET_CLICKHOUSE_URL takes addresses like http://user:password@host:8123, between commas");
  }
  const common = { url, application: "freshet", log: { level: ClickHouseLogLevel.OFF } };
  return {
    host: new URL(url).host,
    probe: createClient({ ...common, request_timeout: patienceMs }),
    client: createClient({
      ...common,
      max_open_connections: CONNECTIONS,
      request_timeout: STATEMENT_MS,
      clickhouse_settings: {
        ...SESSION_SETTINGS,
        // A row must be visible once its insert returns, on whichever shard it went to.
        async_insert: 0,
        distributed_foreground_insert: 1,
        // A subquery reads all shards, not just the one that it runs on.
        distributed_product_mode: "global",
        // Otherwise a failure half way through a result would arrive as part of that result.
        wait_end_of_query: 1,
      },
    }),
  };
}

/** A statement may take long, but not on a server that has stopped answering pings. */
function whileAlive<T>({ probe }: Server, patienceMs: number, statement: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const watch = setInterval(async () => {
      if ((await probe.ping()).success) return;
      clearInterval(watch);
      reject(new Error("the server does not answer"));
    }, patienceMs);
    statement.then(resolve, reject).finally(() => clearInterval(watch));
  });
}

/**
 * Servers that hold the same tables. One is used until it fails, so that a process reads its own writes; the statement
 * then moves to the next, which is safe because every write can be repeated.
 */
export function serverConnections(urls: readonly string[], { patienceMs = 10_000 } = {}): Connections {
  const servers = urls.map((url) => connect(url, patienceMs));
  let preferred = 0;
  const use: Connections["use"] = async (work) => {
    const failures: string[] = [];
    for (const at of servers.map((_, step) => (preferred + step) % servers.length)) {
      try {
        return await whileAlive(servers[at], patienceMs, work(servers[at].client));
      } catch (error) {
        if (error instanceof ClickHouseError) throw error;
        failures.push(`${servers[at].host}: ${messageOf(error)}`);
        if (preferred === at) preferred = (at + 1) % servers.length;
      }
    }
    throw new Error(failures.join("; "));
  };
  return {
    use,
    insertAvro: (table, file) =>
      use(async (client) => {
        const values = Readable.from([Buffer.concat(file)], { objectMode: false });
        await (await client.exec({ query: `INSERT INTO ${table} FORMAT Avro`, values })).stream.toArray();
      }),
    async close() {
      await Promise.all(servers.flatMap(({ client, probe }) => [client.close(), probe.close()]));
    },
  };
}
