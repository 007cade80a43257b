import type { Database } from "../../platform/clickhouse/database.js";
import { type Sql, sql } from "../../platform/clickhouse/sql.js";
import type { CrawlRules } from "./crawl-rules.js";

/**
 * The condition on freshet.frontier for a URL that should be fetched now. Where depth is limited, a page that turns
 * out to be nearer the start than it was at its visit is read again, so that what is crawled does not depend on order.
 */
export function dueUnder(rules: CrawlRules): Sql {
  const scopes = rules
    .sitesWithPolicies()
    .filter(({ policy }) => policy.settings.max_depth !== undefined)
    .map(({ site }) => site.scope);
  if (scopes.length === 0) return sql`due`;
  return sql`(due OR (kind = 0 AND nextVisitAt > 0 AND depth < visitedDepth
    AND arrayExists(scope -> startsWith(url, scope), ${scopes})))`;
}

export async function isAnyDue(database: Database, rules: CrawlRules, only: Sql = sql`1`): Promise<boolean> {
  const rows = await database.rows(sql`SELECT 1 FROM freshet.frontier WHERE ${dueUnder(rules)} AND ${only} LIMIT 1`);
  return rows.length > 0;
}
