import { UserError } from "../errors.js";
import type { Database } from "./database.js";
import { migrate } from "./migrate.js";
import { sql } from "./sql.js";

const TABLE = /^CREATE TABLE IF NOT EXISTS freshet\.(\w+)/m;

/**
 * Each server keeps its part of a table in the database freshet_shard, and the usual name stands for the whole. Rows
 * that replace one another meet on one shard: they have the same URL or, in a table with none, the same sorting key.
 */
function shardedForms(statement: string): string[] {
  const local = statement.replaceAll(/\bfreshet\./g, "freshet_shard.");
  const name = TABLE.exec(statement)?.[1];
  if (name) {
    const key = /^\s*url String/m.test(statement) ? "url" : / ORDER BY (.+)/.exec(statement)?.[1];
    return [
      "CREATE DATABASE IF NOT EXISTS freshet_shard",
      local,
      `CREATE TABLE IF NOT EXISTS freshet.${name} AS freshet_shard.${name}
       ENGINE = Distributed(freshet, freshet_shard, ${name}, cityHash64(${key}))`,
    ];
  }
  if (/^CREATE MATERIALIZED VIEW/m.test(statement)) return [local];
  if (/^CREATE OR REPLACE VIEW/m.test(statement)) return [statement];
  throw new Error(`no sharded form is known for: ${statement}`);
}

/** Servers that are no replicas or shards of one another would each end up with a part of the crawl. */
async function requireSameTables(servers: Database[]): Promise<void> {
  const asked = await Promise.allSettled(
    servers.map((server) =>
      server.rows(sql`SELECT uuid FROM system.tables WHERE database = 'freshet' AND name = 'migrations'`),
    ),
  );
  const answers = asked.flatMap((answer) => (answer.status === "fulfilled" ? [JSON.stringify(answer.value)] : []));
  if (new Set(answers).size > 1) {
    throw new UserError(
      'the servers in FRESHET_CLICKHOUSE_URL do not hold the same tables: name one, or join them in a cluster named "freshet"',
    );
  }
}

/** New tables are sharded where ClickHouse has a cluster named "freshet". `servers` are those behind `database`. */
export async function migrateServers(database: Database, servers: Database[]): Promise<void> {
  const [{ members, isSingle, isSharded }] = await database.rows<Record<string, number>>(sql`
    SELECT
      (SELECT count() FROM system.clusters WHERE cluster = 'freshet') AS members,
      countIf(engine != 'Distributed') AS isSingle,
      countIf(engine = 'Distributed') AS isSharded
    FROM system.tables WHERE database = 'freshet' AND name = 'sources'`);
  if (isSingle || !(members || isSharded)) {
    await migrate(database);
    if (servers.length > 1) await requireSameTables(servers);
    return;
  }
  await migrate(database, {
    servers,
    formsOf(statement) {
      if (servers.length >= members) return shardedForms(statement);
      throw new UserError(
        `the ClickHouse cluster "freshet" has ${members} servers: name all in FRESHET_CLICKHOUSE_URL`,
      );
    },
  });
}
