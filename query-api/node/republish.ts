import type { Database } from "../../platform/clickhouse/database.js";
import { urlRanges } from "../../platform/clickhouse/ranges.js";
import { Sql, sql } from "../../platform/clickhouse/sql.js";
import { type Lent, Output } from "../../platform/runner/processor.js";
import { SERVED } from "./served.js";

/** A query node that has an index follows only the topics, so rows that went straight into the tables are sent there. */
export async function republish(database: Database, { write }: Lent): Promise<void> {
  for (const { topic, table, rowsAtOnce } of SERVED) {
    const name = new Sql(table.name);
    for await (const { range } of urlRanges(database, name, { size: rowsAtOnce })) {
      await write(new Output().send(topic, await database.rows(sql`SELECT * FROM ${name} FINAL WHERE ${range}`)));
    }
  }
}
