import { sql } from "../../platform/clickhouse/sql.js";
import { type Lent, Output } from "../../platform/runner/processor.js";
import { signal } from "../../schemas/records/control.js";
import { hasDates, kindClaimedBy, LANES, type UrlsFound } from "../../schemas/records/crawl.js";
import { type KnownUrl, knownUrlsTable } from "../../schemas/tables.js";
import { crawlChanged, urlsScheduled } from "../../schemas/topics.js";
import type { Context } from "../../web/scope/context.js";
import type { CrawlRules } from "../../web/scope/crawl-rules.js";
import { among, type DueUrl, leasesOf, tasksFor, visitsOf } from "../../web/scope/lease.js";
import { Admission, FIRST_VISIT_ONLY } from "../admit/admission.js";
import { Memory } from "../admit/memory.js";
import { earliest } from "./story.js";

/** The rest of a batch waits for the scheduler, which hands a host only what it can take soon. */
const MOST_AT_ONCE = 200;

/** What the crawl list will make of these rows of one URL. */
function merged(rows: KnownUrl[], visitedAt: number): DueUrl {
  const all = (column: "kindClaim" | "depth" | "wantedAt" | "publishedAt" | "updatedAt") =>
    rows.flatMap((row) => row[column] ?? []);
  const [{ url, host }] = rows;
  return {
    ...{ url, host, visitedAt, lane: LANES.indexOf("news"), hops: 0, sameness: 0 },
    kind: kindClaimedBy(Math.max(...all("kindClaim"))),
    depth: Math.min(...all("depth")),
    wantedAt: Math.max(...all("wantedAt")),
    sponsors: [...new Set(rows.flatMap(({ sponsors = [] }) => sponsors))],
    dates: { publishedAt: earliest(all("publishedAt")), updatedAt: earliest(all("updatedAt")) },
  };
}

/**
 * Admits URLs, and hands the news among them to the fetchers before it is written down: a story waits for one reading
 * of ClickHouse and for no insert. After a crash in between, the stage's input comes again.
 */
export class FastLane {
  private memory?: Memory;

  constructor(
    private readonly context: Context,
    private readonly write: Lent["write"],
  ) {}

  /** `first` is written along with the fetchers' tasks. Gives what is left to write. */
  async admit(found: UrlsFound[], rules: CrawlRules, first = new Output()): Promise<Output> {
    const rows = this.rowsFor(found, rules);
    const urgent = rows.filter(({ announcedAt }) => announcedAt).slice(0, MOST_AT_ONCE);
    const tasks = urgent.length > 0 ? await this.tasksFor(urgent, rules) : [];
    await this.write(first.send(urlsScheduled, tasks));
    return new Output()
      .insert(knownUrlsTable, [...rows, ...leasesOf(tasks)])
      .send(crawlChanged, rows.length > tasks.length ? signal() : []);
  }

  /** Writes down wishes for later. Their leases keep the scheduler off them, until a restart voids those. */
  hold(found: UrlsFound[], rules: CrawlRules, output: Output): Output {
    const leases = this.rowsFor(found, rules).map((row) => ({ ...row, leasedAt: Date.now() }));
    return output.insert(knownUrlsTable, leases);
  }

  private rowsFor(found: UrlsFound[], rules: CrawlRules): KnownUrl[] {
    if (this.memory?.rules !== rules) this.memory = new Memory(rules);
    const admission = new Admission(this.memory);
    for (const some of found) admission.add(some);
    return admission.rows;
  }

  private async tasksFor(wishes: KnownUrl[], rules: CrawlRules) {
    const { database } = this.context;
    const [stored, visits] = await Promise.all([
      database.rows<KnownUrl>(sql`
        SELECT url, kindClaim, depth, sponsors, publishedAt, updatedAt FROM freshet.known_urls WHERE ${among(wishes)}`),
      visitsOf(database, wishes),
    ]);
    const rows = [...wishes, ...stored];
    const due = [...new Set(wishes.map(({ url }) => url))].flatMap((url) => {
      const visit = visits.get(url);
      const own = rows.filter((row) => row.url === url);
      const row = merged(own, visit?.visitedAt ?? 0);
      return !visit || row.wantedAt > FIRST_VISIT_ONLY || hasDates(row) !== visit.isDated ? row : [];
    });
    return tasksFor(this.context, rules, due, visits);
  }
}
