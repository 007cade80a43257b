import { availableParallelism } from "node:os";
import PQueue from "p-queue";
import type { Database } from "../../platform/clickhouse/database.js";
import { faultOf } from "../../platform/clickhouse/faults.js";
import { Sql, sql } from "../../platform/clickhouse/sql.js";
import { Unavailable, UserError } from "../../platform/errors.js";
import type { SqlResult } from "../operations.js";
import { checkTree, notAView } from "./allow-list.js";
import { type Catalogue, readCatalogue } from "./catalogue.js";
import { readResult } from "./result.js";
import { readSyntaxTree } from "./syntax-tree.js";

export const SQL_LIMITS = { characters: 65_536, seconds: 30, memoryMiB: 1024, rows: 100_000, resultMiB: 32 };
export type SqlLimits = typeof SQL_LIMITS;

/** Each query has one thread, and together they leave half of the cores to search. */
const AT_ONCE = Math.min(4, Math.ceil(availableParallelism() / 2));
const MAX_WAITING = 32;
const ONE_SELECT = "Only one SELECT is allowed, with no FORMAT, INTO OUTFILE or SETTINGS.";
const QUOTED = /'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`/gs;

const CODES = { unknownTable: 60, syntax: 62, timeout: 159, tooSlow: 160, memory: 241, tooLarge: 396 };
/** Too busy, network faults, a full disk, cancelled, and a refused login: the same query may work later. */
const OUTAGE_CODES = [202, 209, 210, 279, 243, 394, 516];

const queue = new PQueue({ concurrency: AT_ONCE });
const catalogues = new WeakMap<Database, Catalogue>();

/** Runs one SELECT over the documented views. Rejects with `UserError` for anything else, and past a limit. */
export async function runUserSql(database: Database, text: string, limits = SQL_LIMITS): Promise<SqlResult> {
  if (text.length > limits.characters) {
    throw new UserError(`The query is longer than the limit of ${limits.characters} characters.`);
  }
  if (queue.size >= MAX_WAITING) throw new Unavailable("Too many SQL queries are waiting. Try again shortly.");
  const run = async () => {
    const catalogue = catalogues.get(database) ?? (await readCatalogue(database));
    catalogues.set(database, catalogue);
    try {
      const select = await checkedSelect(database, catalogue, text);
      const mostBytes = limits.resultMiB * 2 ** 20;
      const result = await database.bytes(sql`${select} SETTINGS ${settingsFor(limits)}`, "JSONCompact", mostBytes);
      // ClickHouse counts a value that many rows share only once.
      if (result.length > mostBytes) throw tooLarge(limits);
      return readResult(result);
    } catch (error) {
      throw explained(error, limits, catalogue);
    }
  };
  return queue.add(run, { throwOnTimeout: true });
}

/** The text is first only a string value to ClickHouse. What is then checked is exactly what will run. */
async function checkedSelect(database: Database, catalogue: Catalogue, text: string): Promise<Sql> {
  const [{ plain }] = await database.rows<{ plain: string }>(
    sql`SELECT formatQuerySingleLine(${text.trim()}) AS plain`,
  );
  if (!/^\(*(SELECT|WITH) /.test(plain)) throw new UserError(ONE_SELECT);
  // The tree prints names unescaped, so one could pose as other nodes, or as another name with a note after it.
  if (plain.match(QUOTED)?.some((quoted) => quoted.startsWith("`") && /\\[nr]|\((alias|children)/.test(quoted))) {
    throw new UserError('A name cannot hold a line break, "(alias" or "(children".');
  }
  const select = new Sql(`SELECT * FROM (${plain})`);
  // EXPLAIN AST takes the first FORMAT as part of the query, and answers in the one that rows() adds.
  const lines = await database.rows<{ explain: string }>(sql`EXPLAIN AST ${select} FORMAT Null`).catch((error) => {
    throw faultOf(error)?.code === CODES.syntax ? new UserError(ONE_SELECT) : error;
  });
  for (const name of checkTree(readSyntaxTree(lines.map(({ explain }) => explain)), catalogue)) {
    // If no table has the name, it is a WITH clause's or an error. The embedded engine counts files as tables.
    const [{ result }] = await database.rows<{ result: number }>(new Sql(`EXISTS TABLE \`${name}\``));
    if (result) throw notAView(name, catalogue);
  }
  return select;
}

/** In the statement, since the embedded engine would keep a call's settings for later calls. */
const settingsFor = ({ seconds, memoryMiB, rows, resultMiB }: SqlLimits) => sql`
  max_execution_time = ${seconds}, max_memory_usage = ${memoryMiB * 2 ** 20}, max_threads = 1,
  max_result_rows = ${rows}, max_result_bytes = ${resultMiB * 2 ** 20},
  max_bytes_ratio_before_external_group_by = 0, max_bytes_ratio_before_external_sort = 0,
  date_time_output_format = 'iso', readonly = 1`;

const tooLarge = ({ rows, resultMiB }: SqlLimits) =>
  new UserError(`The result is past the limit of ${rows} rows or ${resultMiB} MiB: add a LIMIT.`);

function explained(error: unknown, limits: SqlLimits, catalogue: Catalogue): unknown {
  const cause = faultOf(error);
  if (!cause || OUTAGE_CODES.includes(cause.code)) return error;
  switch (cause.code) {
    case CODES.timeout:
    case CODES.tooSlow:
      return new UserError(`The query needs more than the limit of ${limits.seconds} seconds.`);
    case CODES.memory:
      return new UserError(`The query needs more than the limit of ${limits.memoryMiB} MiB of memory.`);
    case CODES.tooLarge:
      return tooLarge(limits);
    case CODES.unknownTable:
      return notAView(cause.message.match(/identifier '(.*?)'/)?.[1] ?? "A table", catalogue);
    default:
      return new UserError(shortened(cause.message));
  }
}

/** ClickHouse goes on to quote the whole query and every token that it could have taken. */
function shortened(message: string): string {
  const [fault] = message.split(/[.:]? Expected one of|[.:]? in scope |: while executing|\(version /i);
  const hint = message.slice(fault.length).match(/Maybe you meant: \[.*?\]/)?.[0];
  return [fault.replace(/[\s.:]+$/, "").slice(0, 300), hint].filter(Boolean).join(". ");
}
