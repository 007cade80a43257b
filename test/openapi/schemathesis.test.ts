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

/** With the token, these make the crawler fetch whatever address is generated. */
const FETCHING = "^(addSource|submitUrls)$";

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
  const { url } = await crawled([site.origin]);
  await check(url, "--header", `Authorization: Bearer ${TOKEN}`, "--exclude-operation-id-regex", FETCHING);
  await check(url, "--include-operation-id", "submitUrls");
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
  const { url } = await startApp({}, { operations: { addSource } });
  await check(url, "--header", "Authorization: Bearer admin-secret", "--include-operation-id-regex", FETCHING);
});
