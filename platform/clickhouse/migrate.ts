import { readdir, readFile } from "node:fs/promises";
import { UserError } from "../errors.js";
import { packagePath } from "../package-root.js";
import type { Database } from "./database.js";
import { Sql, sql } from "./sql.js";

const FOLDER = packagePath("schemas", "migrations");

/** The servers that each need the tables, and what a statement becomes on them. */
interface Layout {
  servers: Database[];
  formsOf(statement: string): string[];
}

async function latestMigration(database: Database): Promise<number> {
  await database.run(sql`CREATE DATABASE IF NOT EXISTS freshet`);
  await database.run(
    sql`CREATE TABLE IF NOT EXISTS freshet.migrations (number UInt32) ENGINE = MergeTree ORDER BY number`,
  );
  const [{ applied }] = await database.rows<{ applied: number }>(
    sql`SELECT max(number) AS applied FROM freshet.migrations`,
  );
  return applied;
}

/** Applies the numbered migrations that are new. Each statement is safe to repeat, so a crash half way does no harm. */
export async function migrate(
  database: Database,
  { servers, formsOf }: Layout = { servers: [database], formsOf: (statement) => [statement] },
): Promise<void> {
  const applied = await latestMigration(database);
  const files = (await readdir(FOLDER)).sort().map((name) => ({ name, number: Number.parseInt(name, 10) }));
  if (applied > files[files.length - 1].number) {
    throw new UserError(`the database is from a newer Freshet (migration ${applied}): upgrade Freshet to open it`);
  }
  const pending = files.filter((file) => file.number > applied);
  if (pending.length > 0) await Promise.all(servers.filter((server) => server !== database).map(latestMigration));
  for (const { name, number } of pending) {
    const statements = (await readFile(`${FOLDER}/${name}`, "utf8")).split(/;\s*$/m).filter((text) => text.trim());
    // It is recorded on no server until all have it.
    for (const statement of [...statements.flatMap(formsOf), `INSERT INTO freshet.migrations VALUES (${number})`]) {
      await Promise.all(servers.map((server) => server.run(new Sql(statement))));
    }
  }
}
