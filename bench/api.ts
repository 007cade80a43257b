// What the HTTP layer adds to a search, and how it behaves past its capacity: node dist/bench/api.js
// The engine is replaced by a fixed answer, and each server runs in a process of its own.
import { fork } from "node:child_process";
import { once } from "node:events";
import type { RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import express from "express";
import { Pool } from "undici";
import { createLogger } from "../platform/logger.js";
import type { SearchResult } from "../query-api/engine/types.js";
import { type AppContext, createApp } from "../query-api/http/app.js";
import { createHttpServer } from "../query-api/http/server.js";
import { ApiSettings } from "../schemas/settings/api.js";
import { httpRequest, percentile, timeRequests } from "./support/load.js";
import { type Cell, printTable } from "./support/report.js";

const LOAD_SECONDS = 1.5;
const SLOW_SEARCH_MS = 10;
const SEARCH = { method: "GET", path: "/v1/search?q=spring+flood&limit=10" } as const;

const RESULT: SearchResult = {
  total: 784,
  qdf: 0,
  hits: Array.from({ length: 10 }, (_, at) => ({
    url: `https://rivers.example/guide/floods/${at}.html`,
    title: `Floods of the year ${2000 + at} — A guide to rivers`,
    snippet: "The <mark>spring</mark> <mark>flood</mark> comes when the snow melts in the hills. ".repeat(3),
    ...{ score: 24.9682671 - at, language: "en", published_at: null, fresh: false, completeness: 1, missing: [] },
  })),
};

function freshet(search: () => SearchResult): RequestListener {
  const operations = { recordSearches: async () => {} } as Partial<AppContext["operations"]>;
  return createApp({
    finder: { search, suggest: () => [] },
    operations: operations as AppContext["operations"],
    tokens: { admin: [] },
    settings: ApiSettings.parse({}),
    logger: createLogger("error"),
    isReady: () => true,
  });
}

const SERVERS: Record<string, () => RequestListener> = {
  "node:http": () => (_, response) => response.end(JSON.stringify(RESULT)),
  express: () =>
    express()
      .disable("etag")
      .get("/v1/search", (_, response) => response.json(RESULT)),
  freshet: () => freshet(() => RESULT),
  slow: () =>
    freshet(() => {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, SLOW_SEARCH_MS);
      return RESULT;
    }),
};

async function serve(name: string) {
  const server = createHttpServer(SERVERS[name]()).listen(0, "127.0.0.1");
  await once(server, "listening");
  process.send?.((server.address() as AddressInfo).port);
  process.on("message", () => process.send?.(process.cpuUsage())).on("disconnect", () => process.exit());
}

async function start(name: string) {
  const child = fork(import.meta.filename, [name]);
  const [port] = await once(child, "message");
  const pool = new Pool(`http://127.0.0.1:${port}`);
  return {
    port: port as number,
    async search(reset: boolean) {
      const startedAt = performance.now();
      const { statusCode, body } = await pool.request({ ...SEARCH, reset });
      await body.dump();
      return { status: statusCode, ms: performance.now() - startedAt };
    },
    async cpuMicroseconds(): Promise<number> {
      child.send("cpu");
      const [{ user, system }] = await once(child, "message");
      return user + system;
    },
    stop: () => pool.close().then(() => child.disconnect()),
  };
}

async function cpuPerRequest(name: string, connections: number): Promise<number> {
  const server = await start(name);
  const load = () => timeRequests(server.port, [httpRequest(SEARCH.path)], { connections, lasting: LOAD_SECONDS });
  await load();
  const before = await server.cpuMicroseconds();
  const { perSecond } = await load();
  const used = (await server.cpuMicroseconds()) - before;
  await server.stop();
  return used / (perSecond * LOAD_SECONDS);
}

/** Sends at a steady rate whatever the answers, as the public does. */
async function overload(reconnecting: boolean) {
  const server = await start("slow");
  const phases = { "half of capacity": 0.5, "ten times capacity": 10, "half, straight after": 0.5 };
  const sent = [];
  for (const [phase, load] of Object.entries(phases)) {
    const answers = [];
    for (const startedAt = performance.now(); performance.now() - startedAt < 3000; await sleep(2)) {
      const due = ((performance.now() - startedAt) * load) / SLOW_SEARCH_MS;
      while (answers.length < due) answers.push(server.search(reconnecting));
    }
    sent.push({ phase, answers });
  }
  const rows: Cell[][] = [];
  for (const { phase, answers } of sent) {
    const all = await Promise.all(answers);
    for (const status of new Set(all.map((answer) => answer.status))) {
      const times = all.filter((answer) => answer.status === status).map(({ ms }) => ms);
      rows.push([phase, status, times.length, percentile(times, 0.5), percentile(times, 0.99)]);
    }
  }
  await server.stop();
  return rows;
}

if (process.send) await serve(process.argv[2]);
else {
  const costs: Cell[][] = [];
  for (const name of ["node:http", "express", "freshet"]) {
    costs.push([name, await cpuPerRequest(name, 1), await cpuPerRequest(name, 16)]);
  }
  printTable(["µs of CPU for a fixed answer", "1 connection", "16 connections"], costs);
  for (const reconnecting of [false, true]) {
    const title = `searches of ${SLOW_SEARCH_MS} ms, ${reconnecting ? "each on a new connection" : "connections kept"}`;
    printTable([title, "status", "answers", "median ms", "p99 ms"], await overload(reconnecting));
  }
}
