import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { scratchFolder } from "./scratch.js";

export const MAIN = join(import.meta.dirname, "../../dist/cli/main.cjs");
export const TOKEN = "test-admin-token-0123456789abcdef";
export const FAST = ["--delay", "0", "--per-host", "16"];

/** The built command, as a process that does not outlive the test. */
export function launch(args, env = {}, main = MAIN, within = []) {
  const clean = Object.entries(process.env).filter(([name]) => !name.startsWith("FRESHET_"));
  const [program, ...rest] = [...within, process.execPath, main, ...args];
  const child = spawn(program, rest, { env: { ...Object.fromEntries(clean), ...env } });
  const running = { child, stdout: "", stderr: "", ended: undefined };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      running[name] += text;
    });
  }
  running.ended = once(child, "close").then(([code]) => ({ code, stdout: running.stdout, stderr: running.stderr }));
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await running.ended;
  });
  return running;
}

export const run = (args, env = {}) => launch(args, env).ended;

export async function runJson(args, env = {}) {
  const { code, stdout, stderr } = await run([...args, "--json"], env);
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** The `--config` option for these settings. */
export async function configured(settings) {
  const path = join(await scratchFolder(), "freshet.json");
  await writeFile(path, JSON.stringify(settings));
  return ["--config", path];
}

/** A client of a running Freshet, with the admin token unless a call says otherwise. */
export function clientOf(url, itsLog = () => "") {
  const call = async (method, path, { body, token = TOKEN } = {}) => {
    const headers = { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) };
    const reply = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    return { status: reply.status, body: await reply.json() };
  };
  const must = async (...args) => {
    const { status, body } = await call(...args);
    expect(status, JSON.stringify(body)).toBeLessThan(300);
    return body;
  };
  const search = (q, { token, ...rest } = {}) =>
    must("GET", `/v1/search?${new URLSearchParams({ q, ...rest })}`, { token });
  const status = () => must("GET", "/v1/status");
  const unfinished = ({ idle, lag, urls }) => (idle ? "" : JSON.stringify({ urls, lag }) + itsLog());
  const settle = () => expect.poll(() => status().then(unfinished), { timeout: 90_000, interval: 50 }).toBe("");
  return {
    ...{ url, call, must, search, status, settle },
    paths: async (...args) => (await search(...args)).hits.map((hit) => hit.url.replace(/^https?:\/\/[^/]+/, "")),
    sql: async (sql) => (await must("POST", "/v1/sql", { body: { sql } })).rows,
    why: (address) => must("GET", `/v1/urls?${new URLSearchParams({ url: address })}`),
    async refetch(...urls) {
      expect(await must("POST", "/v1/urls", { body: { urls } })).toMatchObject({ accepted: urls.length });
      await settle();
    },
  };
}

/** `freshet start` on a free port, once it answers. */
export async function startFreshet(args = [], { data, env = {}, command = "start", within } = {}) {
  const folder = data ?? (await scratchFolder());
  const running = launch(
    [command, "--data", folder, "--port", "0", ...args],
    { FRESHET_ADMIN_TOKEN: TOKEN, ...env },
    MAIN,
    within,
  );
  const address = () => /http:\/\/\S+/.exec(running.stdout)?.[0];
  const orItsLog = () => (address() || running.child.exitCode !== null ? "started or ended" : running.stderr);
  await expect.poll(orItsLog, { timeout: 60_000, interval: 20 }).toBe("started or ended");
  expect(address(), running.stderr).toBeDefined();
  const stop = (signal = "SIGINT") => running.child.kill(signal) && running.ended;
  return { ...clientOf(address(), () => running.stderr), data: folder, running, stop };
}

/** Starts Freshet on these sites at full speed, and waits for the crawl to end. */
export async function crawled(sites, args = [], options = {}) {
  const freshet = await startFreshet([...FAST, ...sites, ...args], options);
  await freshet.settle();
  return freshet;
}
