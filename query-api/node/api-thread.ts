import type { RequestListener } from "node:http";
import { type MessagePort, workerData } from "node:worker_threads";
import { Unavailable } from "../../platform/errors.js";
import { createLogger } from "../../platform/logger.js";
import { registryRouter } from "../../platform/registry/router.js";
import { callThrough, exposeToParent } from "../../platform/threads.js";
import type { Settings } from "../../schemas/settings/settings.js";
import { CorruptIndex, Searcher } from "../engine/searcher.js";
import { createApp, type Finder } from "../http/app.js";
import { tokenMatcher } from "../http/front-door.js";
import { type Listening, listen } from "../http/listen.js";
import { NewsDesk } from "../news/desk.js";
import type { Bulletin } from "../news/newsroom.js";
import { newsRoute } from "../news/routes.js";
import type { Operations } from "../operations.js";
import type { Slice } from "./slice.js";
import { SpareSearchers } from "./spare-searchers.js";

export interface ApiThreadData {
  folder: string;
  settings: Settings;
  tokens: { admin: string[]; search?: string };
  /** False where someone else's schema registry is used. */
  servesRegistry: boolean;
  slice?: Slice;
  /** To the main thread's `MainService`. */
  main: MessagePort;
}

export interface MainService {
  operations: Operations;
  indexIsDamaged(reason: string): void;
}

const { folder, settings, tokens, servesRegistry, slice, main: port } = workerData as ApiThreadData;
const main = callThrough<MainService>(port);
const servers: Listening[] = [];
const spares = new SpareSearchers({ folder, settings: settings.search });
let searcher: Searcher | undefined;
let isReady = false;

function noticeDamage(error: unknown): never {
  if (!(error instanceof CorruptIndex)) throw error;
  isReady = false;
  void main.indexIsDamaged(error.message);
  throw new Unavailable("The search index was damaged and is being rebuilt.");
}

function ask<T>(question: (searcher: Searcher) => T): T {
  if (!searcher || !isReady) throw new Unavailable("The search index is still being built.");
  try {
    return question(searcher);
  } catch (error) {
    return noticeDamage(error);
  }
}

const operations = main.operations as unknown as Operations;
const registry = registryRouter({
  shelf: operations,
  prefix: settings.cluster.kafka.prefix,
  isAdminToken: tokenMatcher(tokens.admin),
});

const desk = new NewsDesk(settings.news, folder);

const logger = createLogger(settings.log_level);
const wholeIndex: Finder = {
  search(request) {
    const here = () => ask((open) => open.find(request));
    return (isReady && spares.search(request)?.then((result) => result ?? here())) || here();
  },
  suggest: (q, options) => ask((open) => open.suggest(q, options)),
};
const slices =
  slice &&
  new (await import("../tiers/slices.js")).Slices({
    number: slice.number,
    settings: settings.cluster,
    token: tokens.admin[0],
    logger,
    withSearcher: ask,
  });

const app = createApp({
  finder: desk.around(slices ?? wholeIndex),
  operations,
  desk,
  routes: [newsRoute(desk), ...(slices ? [slices.route] : [])],
  routers: servesRegistry ? { "/registry": registry } : {},
  tokens,
  settings: settings.api,
  logger,
  isReady: () => isReady,
});

/** The command line's way in. Nothing passes without its token, since `crawl` promises no API. */
const control: RequestListener = (request, response) => {
  if (request.headers.authorization === `Bearer ${tokens.admin.at(-1)}`) app(request, response);
  else response.writeHead(404).end();
};

async function serve(listener: RequestListener, host: string, port: number): Promise<string> {
  const server = await listen(listener, host, port);
  servers.push(server);
  return server.url;
}

const service = {
  listen: (host: string, port: number) => serve(app, host, port),
  listenForCommands: () => serve(control, "127.0.0.1", 0),
  hear: (bulletin: Bulletin) => desk.hear(bulletin),
  heardAll: () => desk.heardAll(),

  async refresh(): Promise<void> {
    try {
      if (searcher) await Promise.all([spares.refresh(), searcher.refresh()]);
      else searcher = await Searcher.open(folder, settings.search);
    } catch (error) {
      if (!(error instanceof CorruptIndex)) throw error;
      void main.indexIsDamaged(error.message);
    }
  },

  setReady(now: boolean): void {
    isReady = now;
  },

  async close(): Promise<void> {
    isReady = false;
    await Promise.all(servers.map((server) => server.close()));
    await Promise.all([spares.close(), searcher?.close()]);
  },
};

export type ApiService = typeof service;
exposeToParent(service);
