import type { Table } from "../../schemas/tables.js";
import type { Database } from "../clickhouse/database.js";
import { sql } from "../clickhouse/sql.js";
import type { TopicSchema } from "./schemas.js";

type Row = TopicSchema & { schema: string };

const table: Table<Row & { addedAt: number }> = { name: "freshet.registered_schemas" };

/** Other people's schemas, oldest first. They are in ClickHouse so that every process can read them. */
export async function registeredSchemas(database: Database): Promise<TopicSchema[]> {
  const rows = await database.rows<Row>(
    sql`SELECT topic, id, schema FROM freshet.registered_schemas FINAL ORDER BY addedAt, id`,
  );
  return rows.map((row) => ({ ...row, schema: JSON.parse(row.schema) }));
}

export const registerSchema = (database: Database, added: TopicSchema): Promise<void> =>
  database.insert(table, [{ ...added, schema: JSON.stringify(added.schema), addedAt: Date.now() }]);
