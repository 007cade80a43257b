import { JOBS } from "../jobs/jobs.js";
import { createLogger, type Logger } from "../platform/logger.js";
import { Runner } from "../platform/runner/runner.js";
import type { Operations } from "../query-api/operations.js";
import { createOperations } from "../query-api/operator/operator.js";
import { Sources } from "../query-api/operator/sources.js";
import { StatusReader } from "../query-api/operator/status.js";
import type { Settings } from "../schemas/settings/settings.js";
import { fetchFor } from "../streams/fetch/fetch.js";
import { STAGES } from "../streams/topology.js";
import type { Context } from "../web/scope/context.js";
import { RuleBook } from "../web/scope/rule-book.js";
import { atExit } from "./lifecycle.js";
import { closeStores, type Home, type OpenStores, openStores } from "./stores.js";

export const PROCESSORS = [...STAGES, ...JOBS];

/** With a fetcher for each dedicated pool. */
export const processorsFor = ({ cluster }: Settings) => [...PROCESSORS, ...Object.keys(cluster.pools).map(fetchFor)];

/** The stores, and what runs on them in the main thread. */
export class Pipeline {
  readonly runner: Runner;
  readonly context: Context;
  readonly sources: Sources;
  readonly status: StatusReader;
  readonly operations: Operations;

  static async open(home: Home, settings: Settings, logger: Logger, isServing: () => boolean): Promise<Pipeline> {
    const stores = await openStores(home, settings.cluster, (work) => pipeline.runner.retry(work));
    // One process has no use for pools, and its log would keep every record for a pool that was later removed.
    const cluster = home.servers.brokers ? settings.cluster : { ...settings.cluster, pools: {} };
    const pipeline: Pipeline = new Pipeline(stores, { ...settings, cluster }, logger, isServing);
    return pipeline;
  }

  /** For a process that serves no searches: migrated, and closed when the process ends. */
  static async openUntilExit(home: Home, settings: Settings): Promise<Pipeline> {
    const pipeline = await Pipeline.open(home, settings, createLogger(settings.log_level), () => true);
    atExit(() => pipeline.runner.stop().then(() => pipeline.close()));
    await pipeline.migrate();
    return pipeline;
  }

  private constructor(
    readonly stores: OpenStores,
    settings: Settings,
    logger: Logger,
    isServing: () => boolean,
  ) {
    const { database, log } = stores;
    this.runner = new Runner(stores, logger);
    this.context = { database, log, settings, logger, ruleBook: new RuleBook(database, settings) };
    this.sources = new Sources(this.context, this.runner.lent.write);
    this.status = new StatusReader(this.context, log, processorsFor(settings), isServing);
    this.operations = createOperations(this.context, stores, this.status);
  }

  migrate(): Promise<void> {
    return this.runner.retry(() => this.stores.prepare());
  }

  /** Adds the sites of the command line and of the settings. */
  addSites(urls: string[]): Promise<void> {
    const sites = [...urls.map((url) => ({ url })), ...this.context.settings.sites];
    return this.runner.retry(async () => {
      await this.sources.add(sites.map((site) => ({ ...site, kind: "site" })));
      await this.sources.reconcile();
    });
  }

  async run(stages: (name: string) => boolean): Promise<void> {
    await Promise.all(
      processorsFor(this.context.settings)
        .filter(({ name }) => stages(name))
        .map((stage) => this.runner.start(stage, this.context)),
    );
  }

  close(): Promise<void> {
    return closeStores(this.stores);
  }
}
