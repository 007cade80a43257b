import type { Database } from "../../platform/clickhouse/database.js";
import { type Sql, sql } from "../../platform/clickhouse/sql.js";
import { Output } from "../../platform/runner/processor.js";
import { hasDates, LANES, URL_KINDS, type UrlScheduled, type Visit } from "../../schemas/records/crawl.js";
import { knownUrlsTable } from "../../schemas/tables.js";
import { urlsScheduled } from "../../schemas/topics.js";
import type { Context } from "../../web/scope/context.js";
import type { CrawlRules } from "../../web/scope/crawl-rules.js";
import { poolOf } from "../../web/scope/pools.js";
import { hostOf } from "../../web/url.js";

type Row = Pick<UrlScheduled, "url" | "depth" | "hops" | "sameness" | "sponsors" | "wantedAt" | "dates"> & {
  host: string;
  kind: number;
  lane: number;
  visitedAt: number;
  nextVisitAt: number;
};

async function previousVisits(database: Database, rows: Row[]): Promise<Map<string, Visit>> {
  const visited = rows.filter(({ visitedAt }) => visitedAt > 0);
  if (visited.length === 0) return new Map();
  const visits = await database.rows<Visit>(sql`
    SELECT * EXCEPT (host) FROM freshet.visits FINAL
    WHERE host IN ${[...new Set(visited.map(({ host }) => host))]} AND url IN ${visited.map(({ url }) => url)}`);
  return new Map(visits.map((visit) => [visit.url, visit]));
}

/** Without its checksum, an unchanged page is read again in full, as it must be to pass on a new depth, kind or date. */
function asSeenBy(row: Row, previous: Visit | undefined, rules: CrawlRules): Visit | null {
  if (!previous) return null;
  const isNearer = row.depth < previous.depth && rules.policyFor(row)?.settings.max_depth !== undefined;
  const isRecast = URL_KINDS[row.kind] !== previous.kind || hasDates(row) !== previous.isDated;
  return isNearer || isRecast ? { ...previous, checksum: "" } : previous;
}

/** Marks the first visits that would take a site past its `max_pages`. */
async function holdToBudgets(database: Database, rules: CrawlRules, tasks: UrlScheduled[]): Promise<void> {
  for (const { site, policy } of rules.sitesWithPolicies()) {
    const budget = policy.settings.max_pages;
    const firsts = tasks.filter(
      (task) => task.kind === "page" && !task.previous?.waitSeconds && task.url.startsWith(site.scope),
    );
    if (budget === undefined || firsts.length === 0) continue;
    const [{ spent }] = await database.rows<{ spent: number }>(sql`
      SELECT count() AS spent FROM freshet.known_urls FINAL
      WHERE host = ${hostOf(site.scope)} AND startsWith(url, ${site.scope}) AND kind = 0
        AND (nextVisitAt > 0 OR leasedAt > visitedAt) AND url NOT IN ${firsts.map(({ url }) => url)}`);
    for (const task of firsts.slice(Math.max(0, budget - spent))) {
      task.refusal = `The site has reached its budget of ${budget} pages, its max_pages.`;
    }
  }
}

/** Leases the rows of freshet.frontier that `selection` (from WHERE on) gives, and hands them to the fetchers. */
export async function lease(
  { database, settings }: Context,
  rules: CrawlRules,
  selection: Sql,
  notBefore = 0,
): Promise<Output> {
  const rows = await database.rows<Row>(sql`
    SELECT host, url, kind, lane, depth, hops, sameness, sponsors, wantedAt, dates, visitedAt, nextVisitAt
    FROM freshet.frontier WHERE ${selection}`);
  const visits = await previousVisits(database, rows);
  const now = Math.max(Date.now(), notBefore);
  const tasks = rows.map(
    (row): UrlScheduled => ({
      ...row,
      kind: URL_KINDS[row.kind],
      lane: LANES[row.lane],
      // Later than all that it must supersede, whatever the clock has done.
      leasedAt: Math.max(now, row.visitedAt + 1, row.wantedAt),
      refusal: "",
      pool: poolOf(row.host, settings.cluster.pools),
      previous: asSeenBy(row, visits.get(row.url), rules),
    }),
  );
  await holdToBudgets(database, rules, tasks);
  return new Output()
    .insert(
      knownUrlsTable,
      tasks.map(({ url, leasedAt }, at) => ({ url, host: rows[at].host, leasedAt })),
    )
    .send(urlsScheduled, tasks);
}
