import { setTimeout as sleep } from "node:timers/promises";
import { MessageChannel } from "node:worker_threads";
import { Unavailable } from "../platform/errors.js";
import { createLogger, type Logger } from "../platform/logger.js";
import { giveWay, putOtherThreadsBehind } from "../platform/priorities.js";
import { exposeOn, startThread } from "../platform/threads.js";
import { NewsFollower } from "../query-api/news/follower.js";
import type { ApiService, ApiThreadData, MainService } from "../query-api/node/api-thread.js";
import { Follower } from "../query-api/node/follower.js";
import type { Slice } from "../query-api/node/slice.js";
import type { Operations } from "../query-api/operations.js";
import type { Settings } from "../schemas/settings/settings.js";
import { type Control, type DataFolder, newToken } from "./data-folder.js";
import type { Pipeline } from "./pipeline.js";
import { originOfIndex, serversNamed } from "./servers.js";
import { givenAdminToken, givenSearchToken } from "./tokens.js";

const START_PATIENCE_MS = 20_000;

/**
 * Steps of priority. The index writer and the bulk's parse threads take further steps of their own. With the main thread
 * further behind, slow searches gain a quarter, but stories take three times as long while searches fill the cores.
 */
const BEHIND_SEARCHES = { main: 3, helpers: 8 };
/**
 * A search waits for the collection of all that is young, which under a flood of stories is mostly alive. With less
 * room than this, more than one search in a hundred meets a collection.
 */
const API_HEAP = { maxYoungGenerationSizeMb: 24 };

export interface NodePlan {
  folder: DataFolder;
  settings: Settings;
  /** Which stages and jobs this process runs. */
  stages(name: string): boolean;
  /** Whether it keeps a serving index. */
  serves: boolean;
  /** The part of the pages that the index holds, if not all. */
  slice?: Slice;
  listen?: { host: string; port: number };
  /** To add, with those of the settings, before the node reports itself ready. */
  sites?: string[];
}

/** One Freshet process: the pipeline on the main thread, the index writer on a second and the API on a third. */
export class Node {
  /** Where the API listens, if it does. */
  url?: string;
  control!: Control;
  readonly logger: Logger;
  private readonly servers = serversNamed();
  private readonly calls = new MessageChannel();
  private api?: ReturnType<typeof startThread<ApiService>>;
  private follower?: Follower;
  private news?: NewsFollower;
  private loading?: Promise<void>;
  private opened?: Pipeline;
  private stopped?: Promise<void>;

  constructor(private readonly plan: NodePlan) {
    this.logger = createLogger(plan.settings.log_level);
  }

  get pipeline(): Pipeline {
    return this.opened as Pipeline;
  }

  /** Resolves once everything runs and searches are answered. */
  async start(): Promise<void> {
    const { folder, listen, serves, stages, sites, slice } = this.plan;
    const id = folder.open();
    if (serves) folder.keepIndexOnlyFor(originOfIndex(this.servers, this.plan.settings.cluster, slice));
    const token = newToken();
    if (listen) putOtherThreadsBehind(BEHIND_SEARCHES.helpers);
    const api = this.startApiThread(token);
    if (listen) giveWay(BEHIND_SEARCHES.main);
    const listening = listen && api.listen(listen.host, listen.port);
    const opening = this.openPipeline();
    const prepared = Promise.all([opening, listening]).then(async ([pipeline, url]) => {
      this.url = url;
      pipeline.context.localUrl = url;
      if (sites) await pipeline.addSites(sites);
      return pipeline;
    });
    this.answerApiThread(prepared);
    if (serves) {
      const node = { id, folder: folder.folder("serving-index"), searchers: api, logger: this.logger, slice };
      this.follower = new Follower(node, prepared);
      this.news = new NewsFollower({ ...node, newsrooms: api, settings: this.plan.settings.news });
    }
    const running = prepared.then(async (pipeline) => {
      this.control = { url: await api.listenForCommands(), token };
      // A quick command would be gone before another had its answer, so that one waits for the folder instead.
      if (listen || stages("parse")) folder.announce(this.control);
      await pipeline.run(stages);
    });
    await Promise.all([this.follower?.start(), this.news?.start(prepared), running]);
  }

  stop(): Promise<void> {
    this.stopped ??= (async () => {
      this.plan.folder.retract();
      await this.loading?.catch(() => {});
      await Promise.all([this.api?.service.close(), this.opened?.runner.stop()]);
      await this.follower?.close();
      await this.api?.terminate();
      this.calls.port1.close();
      await this.opened?.close();
      this.plan.folder.close();
    })();
    return this.stopped;
  }

  private async openPipeline(): Promise<Pipeline> {
    const { folder, settings, serves } = this.plan;
    // Loaded while the other threads are starting.
    const isServing = () => !serves || (this.follower?.isServing === true && this.news?.isFollowing === true);
    this.loading = import("./pipeline.js").then(async ({ Pipeline }) => {
      this.opened = await Pipeline.open({ folder, servers: this.servers }, settings, this.logger, isServing);
    });
    await this.loading;
    await this.pipeline.migrate();
    return this.pipeline;
  }

  private startApiThread(controlToken: string) {
    const { folder, settings } = this.plan;
    const admin = [givenAdminToken() ?? folder.adminToken(), controlToken];
    const workerData: ApiThreadData = {
      folder: folder.folder("serving-index"),
      settings,
      tokens: { admin, search: givenSearchToken() },
      slice: this.plan.slice,
      servesRegistry: this.servers.registry === undefined,
      main: this.calls.port2,
    };
    const file = new URL("../query-api/node/api-thread.js", import.meta.url);
    this.api = startThread<ApiService>(file, {
      workerData,
      resourceLimits: API_HEAP,
      transferList: [this.calls.port2],
    });
    return this.api.service;
  }

  private answerApiThread(pipeline: Promise<Pipeline>): void {
    let prepared: Pipeline | undefined;
    const stillStarting = async (): Promise<never> => {
      await sleep(START_PATIENCE_MS, undefined, { ref: false });
      throw new Unavailable("Freshet is still waiting for its stores.");
    };
    const whenOpen =
      (name: keyof Operations) =>
      async (...args: unknown[]) => {
        prepared ??= await Promise.race([pipeline, stillStarting()]);
        return (prepared.operations[name] as (...args: unknown[]) => unknown)(...args);
      };
    exposeOn(this.calls.port1, {
      operations: new Proxy({} as Operations, { get: (_, name) => whenOpen(name as keyof Operations) }),
      indexIsDamaged: (reason) => this.follower?.repair(reason),
    } satisfies MainService);
  }
}
