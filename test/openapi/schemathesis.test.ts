import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { parseUserUrl } from "../../web/url.js";
import { startApp } from "../api/app.js";
import { crawled, TOKEN } from "../support/freshet.js";
import { page } from "../support/pages.js";
import { scratchFolder } from "../support/scratch.js";
import { startSite } from "../support/site.js";

/** With the token, these make the crawler fetch whatever address is generated, so they never meet real stores. */
const FETCHING = ["addSource", "addFeeds", "submitUrls"];
/** These fetch nothing outside the crawled site. A new route must join one list or the other. */
const CONFINED = `search searchAsFeed suggest getNews explainUrl getStatus listSources removeSource runSql reindex
  getBackupPiece listDeadLetters replayDeadLetters indexNow indexNowList checkAlive checkReady getMetrics
  getOpenApi`.split(/\s+/);

const only = (ids) => ["--include-operation-id-regex", `^(${ids.join("|")})$`];

async function check(url, ...options) {
  const config = join(import.meta.dirname, "schemathesis.toml");
  const args = ["--config-file", config, "run", `${url}/openapi.json`, ...options];
  const running = promisify(execFile)(process.env.SCHEMATHESIS ?? "schemathesis", args, { cwd: await scratchFolder() });
  const { code = 0, stdout } = await running.catch((failure) => failure);
  expect(code, stdout).toBe(0);
  expect(stdout).toMatch(/Tested: [1-9]/);
}

test("a running Freshet answers as its description says", async () => {
  const site = await startSite({ "/": page("Otters", "/a"), "/a": page("Herons") });
  const { url, must } = await crawled([site.origin]);
  const { paths } = await must("GET", "/openapi.json");
  const ids = Object.values(paths).flatMap((methods) => Object.values(methods).map(({ operationId }) => operationId));
  expect([...FETCHING, ...CONFINED]).toEqual(expect.arrayContaining(ids));
  await check(url, ...only(["submitUrls"]));
  await check(url, "--header", `Authorization: Bearer ${TOKEN}`, ...only(CONFINED));
});

test("so do the routes that start a fetch, in front of stores that fetch nothing", async () => {
  const state = {
    scope: null,
    added_at: new Date().toISOString(),
    status: "queued",
    reason: "",
    last_crawled_at: null,
  };
  const addSource = async ({ url, kind, trusted = false }) => ({ url: parseUserUrl(url), kind, trusted, ...state });
  const addFeeds = async (urls) => ({ accepted: urls.length, rejected: [] });
  const { url } = await startApp({}, { operations: { addSource, addFeeds } });
  await check(url, "--header", "Authorization: Bearer admin-secret", ...only(FETCHING));
});
