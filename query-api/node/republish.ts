import type { Database } from "../../platform/clickhouse/database.js";
import { urlRanges } from "../../platform/clickhouse/ranges.js";
import { Sql } from "../../platform/clickhouse/sql.js";
import { type Lent, Output } from "../../platform/runner/processor.js";
import { recordOf, rowsQuery, SERVED } from "./served.js";

/** A query node that has an index follows only the topics, so rows that went straight into the tables are sent there. */
export async function republish(database: Database, { write }: Lent): Promise<void> {
  for (const served of SERVED) {
    for await (const { range } of urlRanges(database, new Sql(served.table.name), { size: served.rowsAtOnce })) {
      const rows = await database.rows<Record<string, string>>(rowsQuery(served, range));
      await write(
        new Output().send(
          served.topic,
          rows.map((row) => recordOf(served, row)),
        ),
      );
    }
  }
}
