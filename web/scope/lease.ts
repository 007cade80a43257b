import type { Database } from "../../platform/clickhouse/database.js";
import { type Sql, sql } from "../../platform/clickhouse/sql.js";
import { Output } from "../../platform/runner/processor.js";
import { hasDates, LANES, URL_KINDS, type UrlScheduled, type Visit } from "../../schemas/records/crawl.js";
import { type KnownUrl, knownUrlsTable } from "../../schemas/tables.js";
import { urlsScheduled } from "../../schemas/topics.js";
import { hostOf } from "../url.js";
import type { Context } from "./context.js";
import type { CrawlRules } from "./crawl-rules.js";
import { poolOf } from "./pools.js";

/** What a task needs of a row of freshet.frontier. */
export type DueUrl = Pick<UrlScheduled, "url" | "depth" | "hops" | "sameness" | "sponsors" | "wantedAt" | "dates"> & {
  host: string;
  kind: number;
  lane: number;
  visitedAt: number;
};

const WITH_DATES = 1 << 3;

type Place = Pick<DueUrl, "host" | "url">;

export const among = (places: Place[]): Sql =>
  sql`host IN ${[...new Set(places.map(({ host }) => host))]} AND url IN ${places.map(({ url }) => url)}`;

export async function visitsOf(database: Database, places: Place[]): Promise<Map<string, Visit>> {
  if (places.length === 0) return new Map();
  const visits = await database.rows<Visit>(
    sql`SELECT * EXCEPT (host) FROM freshet.visits FINAL WHERE ${among(places)}`,
  );
  return new Map(visits.map((visit) => [visit.url, visit]));
}

/** Without its checksum, an unchanged page is read again in full, as it must be to pass on a new depth, kind or date. */
function asSeenBy(row: DueUrl, previous: Visit | undefined, rules: CrawlRules): Visit | null {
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

export async function tasksFor(
  { database, settings }: Context,
  rules: CrawlRules,
  rows: DueUrl[],
  visits: Map<string, Visit>,
  notBefore = 0,
): Promise<UrlScheduled[]> {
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
  return tasks;
}

/** After the clock has been set back, a wish seems older than the last visit, so the lease itself keeps the URL due. */
export const leasesOf = (tasks: UrlScheduled[]): KnownUrl[] =>
  tasks.map(({ url, kind, dates, leasedAt, previous }) => ({
    ...{ url, host: hostOf(url), leasedAt },
    leasedAs: (1 << URL_KINDS.indexOf(kind)) | (hasDates({ dates }) ? WITH_DATES : 0),
    wantedAt: previous && previous.visitedAt > Date.now() ? leasedAt : undefined,
  }));

/** Leases the rows of freshet.frontier that `selection` (from WHERE on) gives, and hands them to the fetchers. */
export async function lease(context: Context, rules: CrawlRules, selection: Sql, notBefore = 0): Promise<Output> {
  const rows = await context.database.rows<DueUrl>(sql`
    SELECT host, url, kind, lane, depth, hops, sameness, sponsors, wantedAt, dates, visitedAt
    FROM freshet.frontier WHERE ${selection}`);
  const visited = rows.filter(({ visitedAt }) => visitedAt > 0);
  const tasks = await tasksFor(context, rules, rows, await visitsOf(context.database, visited), notBefore);
  return new Output().insert(knownUrlsTable, leasesOf(tasks)).send(urlsScheduled, tasks);
}
