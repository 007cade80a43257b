import { readdir, readFile } from "node:fs/promises";
import { UserError } from "../errors.js";
import { packagePath } from "../package-root.js";
import type { Database } from "./database.js";
import { Sql, sql } from "./sql.js";

const FOLDER = packagePath("schemas", "migrations");

/** Applies the numbered migrations that are new. Each statement is safe to repeat, so a crash half way does no harm. */
export async function migrate(database: Database): Promise<void> {
  await database.run(sql`CREATE DATABASE IF NOT EXISTS freshet`);
  await database.run(
    sql`CREATE TABLE IF NOT EXISTS freshet.migrations (number UInt32) ENGINE = MergeTree ORDER BY number`,
  );
  const [{ applied }] = await database.rows<{ applied: number }>(
    sql`SELECT max(number) AS applied FROM freshet.migrations`,
  );
  const files = (await readdir(FOLDER)).sort().map((name) => ({ name, number: Number.parseInt(name, 10) }));
  if (applied > files[files.length - 1].number) {
    throw new UserError(`the database is from a newer Freshet (migration ${applied}): upgrade Freshet to open it`);
  }
  for (const { name, number } of files.filter((file) => file.number > applied)) {
    const statements = (await readFile(`${FOLDER}/${name}`, "utf8")).split(/;\s*$/m).filter((text) => text.trim());
    for (const statement of statements) await database.run(new Sql(statement));
    await database.run(sql`INSERT INTO freshet.migrations VALUES (${number})`);
  }
}
