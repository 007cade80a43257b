import { setTimeout as sleep } from "node:timers/promises";
import { type Sql, sql } from "../../platform/clickhouse/sql.js";
import { Unavailable } from "../../platform/errors.js";
import { distance, type Log } from "../../platform/log/log.js";
import type { Processor } from "../../platform/runner/processor.js";
import { newsRealtime, searchesMade } from "../../schemas/topics.js";
import type { Context } from "../../web/scope/context.js";
import { isAnyDue } from "../../web/scope/due.js";
import { isFetchStage } from "../../web/scope/pools.js";
import { QUEUE_PREFIX } from "../news/follower.js";
import { SERVE_PREFIX, SERVED_TOPICS } from "../node/served.js";
import type { StageState, Status } from "../operations.js";
import { createCounter } from "./counter.js";

type Stage = Pick<Processor, "name" | "reads" | "writes" | "tables" | "isJob">;

const CATCH_UP_MS = 240_000;
/** What these have yet to read is in the crawl list too. */
const isNeverAwaited = (stage: string) => isFetchStage(stage) || stage === "expedite";

const names = (topics: Stage["reads"]) => topics.map(({ name }) => name);
const isWork = ({ reads }: StageState) => !reads.includes(searchesMade.name);

export class StatusReader {
  private readonly countPages = this.counterOf<"pages_indexed" | "dead_letters">(sql`
    (SELECT count() FROM pages) AS pages_indexed,
    (SELECT count() FROM freshet.dead_letters FINAL WHERE NOT replayed) AS dead_letters`);
  /** Apart, since a large crawl list takes seconds, and progress would seem to stand still. */
  private readonly countUrls = this.counterOf<"urls">(sql`
    (SELECT sumMap(map(status, toUInt64(1))) FROM crawl_list) AS urls`);

  constructor(
    private readonly context: Context,
    private readonly log: Log,
    private readonly processors: readonly Stage[],
    /** False while this process's own serving index is being rebuilt. */
    private readonly isServing: () => boolean,
  ) {}

  /** With `only`, idle means that those stages have nothing left to read, whatever is due in the crawl list. */
  async read({ only }: { only?: (stage: string) => boolean } = {}): Promise<Status> {
    const stages = await this.stages();
    const stamp = stampOf(stages);
    const { database, ruleBook } = this.context;
    const isQuiet = this.areQuiet(stages, only ?? (() => true));
    const isDue = async () => !only && (await isAnyDue(database, await ruleBook.current()));
    // Work moves between the log and the crawl list while they are read, so the log must be the same after as before.
    const idle = isQuiet && !(await isDue()) && stampOf(await this.stages()) === stamp;
    const moment = { stamp, isQuiet, idle };
    const [pages, { urls }] = await Promise.all([this.countPages(moment), this.countUrls(moment)]);
    return {
      idle,
      ...pages,
      urls,
      urls_queued: urls.queued ?? 0,
      lag: Object.fromEntries(stages.map(({ name, lag }) => [name, lag])),
      stages,
    };
  }

  async isDrained(only: (stage: string) => boolean): Promise<boolean> {
    return this.areQuiet(await this.stages(), only);
  }

  /** Resolves once all that is in the topics now, and the tokens, links and URLs that come of it, are in the tables. */
  async caughtUp(): Promise<void> {
    const deadline = performance.now() + CATCH_UP_MS;
    for (const feedsTables of [false, true]) {
      const stages = this.processors.filter(({ isJob, tables }) => !isJob && (tables !== undefined) === feedsTables);
      const ends = await Promise.all(stages.map(({ reads }) => this.log.ends(names(reads))));
      for (const [at, { name, reads }] of stages.entries()) {
        while (!isNeverAwaited(name) && distance(await this.log.committed(name, names(reads)), ends[at]) > 0) {
          if (performance.now() > deadline) throw new Unavailable(`The stage "${name}" is not catching up.`);
          await sleep(50);
        }
      }
    }
  }

  private areQuiet(stages: StageState[], only: (stage: string) => boolean): boolean {
    const counts = (stage: StageState) => isWork(stage) && (only(stage.name) || stage.name.startsWith(SERVE_PREFIX));
    return this.isServing() && stages.filter(counts).every(({ lag }) => lag === 0);
  }

  private async stages(): Promise<StageState[]> {
    const nodes = (await this.log.liveGroups(SERVE_PREFIX)).sort().flatMap((name) => [
      { name, reads: SERVED_TOPICS, writes: [] },
      { name: name.replace(SERVE_PREFIX, QUEUE_PREFIX), reads: [newsRealtime], writes: [] },
    ]);
    const all = [...this.processors, ...nodes];
    // Ends are read last: a stage commits only after its output is in the log.
    const committed = await Promise.all(all.map(({ name, reads }) => this.log.committed(name, names(reads))));
    const ends = await this.log.ends([...new Set(all.flatMap(({ reads }) => names(reads)))]);
    return all.map(({ name, reads, writes }, at) => ({
      name,
      reads: names(reads),
      writes: names(writes),
      lag: distance(committed[at], Object.fromEntries(names(reads).map((topic) => [topic, ends[topic]]))),
      handled: distance({}, committed[at]),
    }));
  }

  private counterOf<Name extends keyof Status>(columns: Sql) {
    return createCounter(async () => (await this.context.database.rows<Pick<Status, Name>>(sql`SELECT ${columns}`))[0]);
  }
}

const stampOf = (stages: StageState[]): string =>
  stages
    .filter(isWork)
    .map(({ lag, handled }) => `${handled}+${lag}`)
    .join();
