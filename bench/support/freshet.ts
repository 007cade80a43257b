import { randomUUID } from "node:crypto";
import { packagePath } from "../../platform/package-root.js";
import type { SqlResult, Status } from "../../query-api/operations.js";
import { freePort, Program } from "./program.js";

const TOKEN = randomUUID();
export const FULL_SPEED = ["--delay", "0", "--per-host", "16"];

export const freshetCommand = (args: string[], env: NodeJS.ProcessEnv = {}): Program =>
  new Program(process.execPath, [packagePath("dist/cli/main.cjs"), ...args], {
    env: { FRESHET_ADMIN_TOKEN: TOKEN, ...env },
  });

export async function askJson<Answer>(url: string, method = "GET", body?: unknown): Promise<Answer> {
  const headers = { authorization: `Bearer ${TOKEN}`, "content-type": "application/json" };
  const reply = await fetch(url, { method, headers, body: JSON.stringify(body) });
  if (!reply.ok) throw new Error(`${method} ${url} answered ${reply.status}: ${await reply.text()}`);
  return (await reply.json()) as Answer;
}

export const searchPath = (q: string, rest: Record<string, string> = {}): string =>
  `/v1/search?${new URLSearchParams({ q, ...rest })}`;

/** `freshet start`, once it has answered a search. */
export async function startFreshet(data: string, args: string[] = [], env: NodeJS.ProcessEnv = {}) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const program = freshetCommand(["start", "--data", data, "--port", String(port), ...args], env);
  await program.until(() => askJson(url + searchPath("first")));
  const status = () => askJson<Status>(`${url}/v1/status`);
  return {
    ...{ program, port, url, status },
    idle: () => program.until(() => status().then((now) => (now.idle ? now : undefined)), 250),
    sql: async (sql: string) => (await askJson<SqlResult>(`${url}/v1/sql`, "POST", { sql })).rows,
  };
}

export type Freshet = Awaited<ReturnType<typeof startFreshet>>;
