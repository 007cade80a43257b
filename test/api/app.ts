import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { pino } from "pino";
import { onTestFinished } from "vitest";
import { createApp } from "../../query-api/http/app.js";
import { createHttpServer } from "../../query-api/http/server.js";
import { ApiSettings } from "../../schemas/settings/api.js";

export const ADMIN = { authorization: "Bearer admin-secret" };
export const READER = { authorization: "Bearer search-secret" };
export const via = (chain) => ({ "x-forwarded-for": chain });

export const hit = (rest = {}) => ({
  url: "https://rivers.test/otters",
  title: "Otters",
  snippet: "<mark>Otters</mark> swim",
  ...{ score: 1, language: "en", published_at: null, fresh: false, completeness: 1, missing: [] },
  ...rest,
});

const STATUS = { idle: true, pages_indexed: 3, urls_queued: 0, urls: { indexed: 3 }, dead_letters: 0, lag: {} };

/** The real app on a free port, in front of an engine and stores that give fixed answers and note what they are asked. */
export async function startApp(settings = {}, { search, operations, ...context } = {}) {
  const seen = { searches: [], recorded: [], submitted: [], logs: [] };
  const app = createApp({
    finder: {
      search(asked) {
        seen.searches.push(asked);
        return search ? search(asked) : { total: 1, qdf: 0, hits: [hit()] };
      },
      suggest: (q) => [`${q}ters`],
    },
    operations: {
      recordSearches: async (batch) => seen.recorded.push(...batch),
      siteOrigins: async () => ["https://rivers.test"],
      status: async () => ({ ...STATUS, stages: [{ name: "parse", reads: [], writes: [], lag: 4, handled: 9 }] }),
      async submit(urls, options) {
        seen.submitted.push({ urls, ...options });
        return { accepted: urls.length, rejected: [] };
      },
      ...operations,
    },
    tokens: { admin: ["admin-secret"], search: "search-secret" },
    settings: ApiSettings.parse(settings),
    logger: pino({ level: "debug" }, { write: (line) => seen.logs.push(JSON.parse(line)) }),
    isReady: () => true,
    ...context,
  });
  const server = createHttpServer(app).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const { port } = server.address();

  // Not fetch, which tidies paths and forbids some headers.
  async function send(method, path, headers = {}, body = undefined) {
    const sent = request({ host: "127.0.0.1", port, method, path, headers, agent: false });
    const [reply] = await once(sent.end(typeof body === "object" ? JSON.stringify(body) : body), "response");
    const content = await text(reply);
    const json = /json/.test(reply.headers["content-type"]) && content ? JSON.parse(content) : undefined;
    return { status: reply.statusCode, headers: reply.headers, text: content, json };
  }
  const get = (path, headers) => send("GET", path, headers);
  /** The statuses of searches made one after another, one with each set of headers. */
  async function statuses(...all) {
    const answers = [];
    for (const headers of all) answers.push((await get("/v1/search?q=otter", headers)).status);
    return answers;
  }
  return { url: `http://127.0.0.1:${port}`, seen, send, get, statuses };
}
