import { once } from "node:events";
import type { RequestListener, Server } from "node:http";
import type { AddressInfo } from "node:net";
import { type MessagePort, workerData } from "node:worker_threads";
import { Unavailable, UserError } from "../../platform/errors.js";
import { createLogger } from "../../platform/logger.js";
import { registryRouter } from "../../platform/registry/router.js";
import { callThrough, exposeToParent } from "../../platform/threads.js";
import type { Settings } from "../../schemas/settings/settings.js";
import { CorruptIndex, Searcher } from "../engine/searcher.js";
import { createApp } from "../http/app.js";
import { tokenMatcher } from "../http/front-door.js";
import { createHttpServer } from "../http/server.js";
import type { Operations } from "../operations.js";

export interface ApiThreadData {
  folder: string;
  settings: Settings;
  tokens: { admin: string[]; search?: string };
  /** False where someone else's schema registry is used. */
  servesRegistry: boolean;
  /** To the main thread's `MainService`. */
  main: MessagePort;
}

export interface MainService {
  operations: Operations;
  indexIsDamaged(reason: string): void;
}

const CLOSE_GRACE_MS = 1000;
const LISTEN_FAILURES: Record<string, string> = {
  EADDRINUSE: "is already in use: choose another with --port",
  EACCES: "may not be used by this user: choose another with --port",
  EADDRNOTAVAIL: "is not an address of this machine: check --host",
  ENOTFOUND: "is not an address of this machine: check --host",
  EAI_AGAIN: "is not an address of this machine: check --host",
};

const { folder, settings, tokens, servesRegistry, main: port } = workerData as ApiThreadData;
const main = callThrough<MainService>(port);
const servers: Server[] = [];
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

const app = createApp({
  finder: {
    search: (request) => ask((open) => open.search(request)),
    suggest: (q, options) => ask((open) => open.suggest(q, options)),
  },
  operations,
  routers: servesRegistry ? { "/registry": registry } : {},
  tokens,
  settings: settings.api,
  logger: createLogger(settings.log_level),
  isReady: () => isReady,
});

/** The command line's way in. Nothing passes without its token, since `crawl` promises no API. */
const control: RequestListener = (request, response) => {
  if (request.headers.authorization === `Bearer ${tokens.admin.at(-1)}`) app(request, response);
  else response.writeHead(404).end();
};

async function listen(listener: RequestListener, host: string, port: number): Promise<string> {
  const server = createHttpServer(listener);
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    throw new UserError(`port ${port} on ${host} ${LISTEN_FAILURES[code] ?? `cannot be listened on: ${message}`}`);
  }
  servers.push(server);
  return `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}

const service = {
  listen: (host: string, port: number) => listen(app, host, port),
  listenForCommands: () => listen(control, "127.0.0.1", 0),

  async refresh(): Promise<void> {
    try {
      if (searcher) await searcher.refresh();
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
    const closed = servers.map((server) => once(server.close(), "close"));
    const impatience = setTimeout(() => servers.map((server) => server.closeAllConnections()), CLOSE_GRACE_MS);
    await Promise.all(closed);
    clearTimeout(impatience);
    await searcher?.close();
  },
};

export type ApiService = typeof service;
exposeToParent(service);
