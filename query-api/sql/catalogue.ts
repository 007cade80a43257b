import type { Database } from "../../platform/clickhouse/database.js";
import { sql } from "../../platform/clickhouse/sql.js";

/** ClickHouse's own categories of functions that compute from their arguments alone. A new category starts out refused. */
const PURE_CATEGORIES = `Aggregate Functions, Arithmetic, Arrays, Bit, Bitmap, Comparison, Conditional, Dates and Times,
  Distance, Encoding, Hash, IP Address, JSON, Logical, Map, Mathematical, Null, Random Number, Rounding, String,
  String Replacement, String Search, String Splitting, Tuple, Type Conversion, URL, UUID`.split(/,\s+/);

/** The harmless ones from the other categories, and syntax that the tree shows as a function. */
const OTHER_PURE_FUNCTIONS = `bar byteSize caseWithExpression countDigits exists formatReadableDecimalSize
  formatReadableQuantity formatReadableSize formatReadableTimeDelta grouping lambda materialize parseTimeDelta toTypeName
  transform untuple`.split(/\s+/);

const COMBINATOR = /(if|array|map|distinct|ornull|ordefault|foreach|resample|argmin|argmax|state|merge)$/;

/** What a query may name. Functions are in lower case. */
export interface Catalogue {
  views: string[];
  allowsFunction(name: string): boolean;
  isFunction(name: string): boolean;
}

export async function readCatalogue(database: Database): Promise<Catalogue> {
  const views = await database.rows<{ name: string }>(
    sql`SELECT name FROM system.tables WHERE database = 'default' AND engine = 'View' ORDER BY name`,
  );
  const functions = await database.rows<{ name: string; pure: number; aggregate: number }>(sql`
    WITH allowed AS (
      SELECT name FROM system.functions
      WHERE alias_to = '' AND origin = 'System' AND (is_aggregate OR has(${PURE_CATEGORIES}, categories))
    )
    SELECT lower(f.name) AS name, f.name IN allowed OR alias_to IN allowed AS pure, is_aggregate AS aggregate
    FROM system.functions AS f`);
  const names = (rows: { name: string }[]) => new Set(rows.map(({ name }) => name));
  const all = names(functions);
  const aggregates = names(functions.filter(({ aggregate }) => aggregate));
  const allowed = names(functions.filter(({ pure }) => pure));
  for (const name of OTHER_PURE_FUNCTIONS) allowed.add(name.toLowerCase());

  const isAggregate = (name: string): boolean =>
    aggregates.has(name) || (COMBINATOR.test(name) && isAggregate(name.replace(COMBINATOR, "")));
  return {
    views: views.map(({ name }) => name),
    allowsFunction: (name) => allowed.has(name.toLowerCase()) || (name.length < 100 && isAggregate(name.toLowerCase())),
    isFunction: (name) => all.has(name.toLowerCase()),
  };
}
