import { batchesOf } from "../../platform/batches.js";
import type { Database } from "../../platform/clickhouse/database.js";
import { urlRanges } from "../../platform/clickhouse/ranges.js";
import { sql } from "../../platform/clickhouse/sql.js";
import { groupBy } from "../../platform/groups.js";
import { Output } from "../../platform/runner/processor.js";
import { signal } from "../../schemas/records/control.js";
import { pageFetched, URL_KINDS, urlsFoundBy } from "../../schemas/records/crawl.js";
import { LINK_NOFOLLOW } from "../../schemas/records/graph.js";
import { type KnownUrl, knownUrlsTable, type Source, sourcesTable } from "../../schemas/tables.js";
import { crawlChanged, pagesFetched, reindexSteps } from "../../schemas/topics.js";
import type { Context } from "../../web/scope/context.js";
import type { CrawlRules } from "../../web/scope/crawl-rules.js";
import { type DueUrl, leasesOf, tasksFor, visitsOf } from "../../web/scope/lease.js";
import { readingIn, UNREVIEWED } from "../../web/scope/rule-book.js";
import { hostOf } from "../../web/url.js";
import { Admission, FIRST_VISIT_ONLY } from "./admission.js";
import { Memory } from "./memory.js";

const ROWS_AT_ONCE = 50_000;
const WITHDRAWN_AT_ONCE = 2000;
/** The depth of an imported page that no link has led to. */
const NEVER_FOUND = 65535;

type Row = DueUrl & { leasedAt: number; nextVisitAt: number; refusal?: string };

const placeOf = ({ depth }: Row) => (depth === NEVER_FOUND ? { depth: 1, hops: 0, sameness: 0 } : {});
const afterAllVisits = ({ visitedAt, leasedAt }: Row) => Math.max(Date.now(), visitedAt + 1, leasedAt + 1);
const refusalOf = (row: Row, rules: CrawlRules) =>
  rules.refusalOf({ ...row, ...placeOf(row), kind: URL_KINDS[row.kind] });

function afterReview(row: Row): KnownUrl | undefined {
  const { url, host, wantedAt, leasedAt, visitedAt, nextVisitAt } = row;
  const isAllowed = row.refusal === undefined;
  const again = { url, host, ...placeOf(row), wantedAt: afterAllVisits(row) };
  // A visit under way goes by the old rules.
  const isDueAtLease = wantedAt > visitedAt || (nextVisitAt > 0 && nextVisitAt <= leasedAt);
  if (leasedAt > visitedAt && isDueAtLease) return again;
  if (visitedAt === 0) return isAllowed && wantedAt === 0 ? { url, host, wantedAt: FIRST_VISIT_ONLY } : undefined;
  return isAllowed && nextVisitAt === 0 ? again : undefined;
}

/** A visit to a URL that is no longer allowed makes no request, so it needs no fetcher: it only takes the page out. */
async function withdrawalOf(context: Context, rules: CrawlRules, rows: Row[]): Promise<Output> {
  const due = rows.map((row) => ({ ...row, wantedAt: afterAllVisits(row) }));
  const tasks = await tasksFor(context, rules, due, await visitsOf(context.database, due));
  const refused = tasks.map((task, at) => pageFetched({ task, outcome: "refused", reason: rows[at].refusal }));
  // So that a review which lets them in again sees that a visit is under way.
  const leases = leasesOf(tasks).map((lease) => ({ ...lease, wantedAt: lease.leasedAt }));
  return new Output().insert(knownUrlsTable, leases).send(pagesFetched, refused);
}

/** Brings the crawl list into line after sources were added, moved or removed, or their settings changed. */
export async function* review(context: Context, urls: string[]): AsyncGenerator<Output> {
  const { database, ruleBook } = context;
  const sources = await database.rows<Source>(sql`SELECT * FROM freshet.sources FINAL WHERE url IN ${urls}`);
  const rules = await ruleBook.current();
  const changed = (rows: KnownUrl[]) =>
    new Output().insert(knownUrlsTable, rows).send(crawlChanged, rows.length > 0 ? signal() : []);
  const sites = sources.filter(({ kind }) => kind === "site");
  const hosts = sites.flatMap(({ url, landing }) => [hostOf(url), hostOf(landing)]);
  const reachesAnywhere = sites.some((site) => `${site.rulesHash}${ruleBook.rulesHashOf(site)}`.includes("anywhere"));
  const where = sql`(${reachesAnywhere} OR hasAny(sponsors, ${urls}) OR host IN ${["", ...hosts]})`;
  for await (const { range } of urlRanges(database, sql`freshet.known_urls FINAL`, {
    size: ROWS_AT_ONCE,
    where,
    weight: sql`0`,
  })) {
    const rows = await database.rows<Row>(sql`
      SELECT url, host, kind, depth, hops, sameness, sponsors, wantedAt, leasedAt, visitedAt, nextVisitAt, dates, 0 AS lane
      FROM freshet.frontier WHERE ${range}`);
    for (const row of rows) row.refusal = refusalOf(row, rules);
    const ways = groupBy(rows, (row) => (row.nextVisitAt > 0 && row.refusal ? "out" : "on"));
    for (const some of batchesOf(ways.get("out") ?? [], WITHDRAWN_AT_ONCE, () => 1))
      yield await withdrawalOf(context, rules, some);
    yield changed(ways.get("on")?.flatMap((row) => afterReview(row) ?? []) ?? []);
  }
  const scopes = sites.filter(({ removed }) => !removed).map(({ scope }) => scope);
  if (scopes.length > 0) yield changed(await linkedButUnknown(database, rules, scopes));
  const readsOtherwise = (site: Source) =>
    !site.removed &&
    site.rulesHash !== UNREVIEWED &&
    readingIn(site.rulesHash) !== readingIn(ruleBook.rulesHashOf(site));
  if (sites.some(readsOtherwise)) yield new Output().send(reindexSteps, [{ afterUrl: "" }]);
  // One step up, so that whatever the operator has written since is newer.
  const reviewed = sources.map((source) => ({
    ...source,
    rulesHash: ruleBook.rulesHashOf(source),
    version: source.version + 1,
  }));
  yield new Output().insert(sourcesTable, reviewed);
}

/** Links that were passed over while they were out of scope. Their pages may never be parsed again. */
async function linkedButUnknown(database: Database, rules: CrawlRules, scopes: string[]): Promise<KnownUrl[]> {
  const linked = await database.rows<{ target: string; foundOn: string; depth: number }>(sql`
    SELECT target, min(url) AS foundOn, min(l.depth) + 1 AS depth
    FROM freshet.page_links AS l FINAL ARRAY JOIN targets AS target, flags AS flag
    WHERE arrayExists(scope -> startsWith(target, scope), ${scopes}) AND bitAnd(flag, ${LINK_NOFOLLOW}) = 0
      AND target NOT IN (SELECT url FROM freshet.known_urls WHERE host IN ${scopes.map(hostOf)})
    GROUP BY target`);
  const admission = new Admission(new Memory(rules));
  for (const { target, foundOn, depth } of linked)
    admission.add(urlsFoundBy({ via: "link", urls: [target], foundOn, depth }));
  return admission.rows;
}
