import { sql } from "../../platform/clickhouse/sql.js";
import { Output, type Processor } from "../../platform/runner/processor.js";
import { signal } from "../../schemas/records/control.js";
import { LEASE_MS } from "../../schemas/records/crawl.js";
import { knownUrlsTable, marksTable } from "../../schemas/tables.js";
import { crawlChanged, urlsScheduled, urlsUrgent } from "../../schemas/topics.js";
import type { Context } from "../../web/scope/context.js";
import { dueUnder } from "../../web/scope/due.js";
import { lease } from "../../web/scope/lease.js";
import { hostOf } from "../../web/url.js";
import { createAlarm } from "../alarm.js";
import { allowances, type HostState, MOST_LEASED, WIDEST_WINDOW } from "./windows.js";

const LEASES_LOST = "leases_lost_at";
const REST = { factor: 4, maxMs: 30_000, swampedMs: 1000 };
const SHORTEST_LOOK_BACK_MS = 8000;
/** Also the longest that a jump of the clock goes unnoticed. */
const LONGEST_SLEEP_MS = 60_000;

/** Rising as priority falls, and all but unique, so that a host's best URLs are those up to some value of it. */
const PLACE = sql`(toInt64(-priority * 1024) * 1048576 + toInt64(xxHash32(url) % 1048576))`;

/** Hands each host the due URLs that it can take soon. */
export const schedule: Processor<Context> = {
  name: "schedule",
  reads: [crawlChanged],
  writes: [urlsScheduled, crawlChanged],
  tables: [knownUrlsTable, marksTable],
  rest: REST,
  isJob: true,
  create(context, lent) {
    const { write, writeInBackground } = lent;
    const { database, ruleBook } = context;
    const alarm = createAlarm(crawlChanged, LONGEST_SLEEP_MS, lent);
    let lostAt: number | undefined;
    let roundMs = 0;

    async function noteLostLeases(at: number): Promise<number> {
      if (at > 0) await write(new Output().insert(marksTable, [{ name: LEASES_LOST, value: at }]));
      if (at > 0 || lostAt === undefined) {
        [{ lostAt }] = await database.rows<{ lostAt: number }>(
          sql`SELECT max(value) AS lostAt FROM freshet.marks WHERE name = ${LEASES_LOST}`,
        );
      }
      return lostAt ?? 0;
    }

    async function round(lostAt: number): Promise<Output> {
      const rules = await ruleBook.current();
      // Leases are dated by this clock. Visits fall due by ClickHouse's, which is `now` in the SQL.
      const now = Date.now();
      const due = dueUnder(rules);
      // A lease from before the URL fell due, or got its kind or dates, was a second one for its last visit. One dated
      // far ahead is from before the clock was set back.
      const held = sql`(leaseFits AND leasedAt > visitedAt AND leasedAt >= if(wanted, wantedAt, if(nextVisitAt <= now, nextVisitAt, 0))
        AND leasedAt BETWEEN ${Math.max(lostAt + 1, now - LEASE_MS)} AND ${now + LEASE_MS})`;
      const waiting = sql`(${due} AND NOT ${held})`;
      const lookBackMs = Math.max(SHORTEST_LOOK_BACK_MS, roundMs * (REST.factor + 1) * 4);
      const rows = await database.rows<HostState & { places: string[]; wakeInMs: number }>(sql`
        SELECT host, waiting, leased, recent, arrayMap(toString, arraySlice(best, 1, greatest(64, recent * 2))) AS places,
          min(ownWakeInMs) OVER () AS wakeInMs
        FROM (
          SELECT host,
            countIf(${waiting}) AS waiting,
            countIf(${due} AND ${held}) AS leased,
            countIf(clockedAt BETWEEN now - ${lookBackMs} AND now) AS recent,
            groupArraySortedIf(${WIDEST_WINDOW})(${PLACE}, ${waiting}) AS best,
            min(multiIf(${due} AND ${held}, leasedAt - ${now - LEASE_MS}, NOT ${due} AND nextVisitAt > 0, nextVisitAt - now, ${LONGEST_SLEEP_MS})) AS ownWakeInMs
          FROM freshet.frontier GROUP BY host)
        ORDER BY waiting + leased = 0, best[1] LIMIT ${MOST_LEASED}`);
      alarm.ringIn(rows[0]?.wakeInMs ?? LONGEST_SLEEP_MS);

      const active = rows.filter((host) => host.waiting + host.leased > 0);
      const fed = allowances(active).flatMap((count, at) =>
        count > 0 ? [{ host: active[at].host, last: active[at].places[count - 1] }] : [],
      );
      if (fed.length === 0) return new Output();
      const hosts = fed.map(({ host }) => host);
      // Priorities only rise with time, so these are at least the URLs that were counted.
      const selection = sql`host IN ${hosts} AND ${waiting}
        AND ${PLACE} <= transform(toString(host), ${hosts}, CAST(${fed.map(({ last }) => last)}, 'Array(Int64)'), toInt64(0))
        ORDER BY ${PLACE} LIMIT ${WIDEST_WINDOW} BY host LIMIT ${MOST_LEASED}`;
      return lease(context, rules, selection, lostAt + 1);
    }

    return {
      async handle(input) {
        const began = performance.now();
        const lost = input.of(crawlChanged).filter(({ cause }) => cause === "leases_lost");
        const output = await round(await noteLostLeases(Math.max(0, ...lost.map(({ at }) => at))));
        roundMs = performance.now() - began;
        return output;
      },
      // The last scheduler may have died between writing leases and sending them.
      onAssigned() {
        lostAt = undefined;
        writeInBackground(new Output().send(crawlChanged, signal("leases_lost")));
      },
      stop: alarm.stop,
    };
  },
};

/** Leases submitted URLs and news at once, however long the scheduler's rounds have become. */
export const expedite: Processor<Context> = {
  name: "expedite",
  reads: [urlsUrgent],
  writes: [urlsScheduled],
  tables: [knownUrlsTable],
  maxBytes: 256 << 10,
  create: (context) => ({
    async handle(input) {
      const urls = input.of(urlsUrgent).flatMap((urgent) => urgent.urls);
      const hosts = [...new Set(urls.map(hostOf))];
      // After the clock has been set back, a wish seems older than the last visit.
      const selection = sql`host IN ${hosts} AND url IN ${urls} AND (due OR visitedAt > ${Date.now()})`;
      return lease(context, await context.ruleBook.current(), selection);
    },
  }),
};
