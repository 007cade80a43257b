import { setTimeout as sleep } from "node:timers/promises";
import { Freshet, FreshetError } from "../client/api.js";
import { messageOf, UserError } from "../platform/errors.js";
import { type Control, DataFolder, FolderInUse } from "./data-folder.js";
import type { AskOptions } from "./options.js";
import { givenAdminToken, givenSearchToken } from "./tokens.js";

const STARTING_PATIENCE_MS = 30_000;
const ANSWER_PATIENCE_MS = 300_000;

/** What a command needs to run when no server has the data folder open. */
export interface Needs {
  stages?(name: string): boolean;
  serves?: boolean;
  creates?: boolean;
}

export interface Connection {
  /** The values are the body of a POST, and the query of anything else. */
  ask<Answer>(method: string, path: string, values?: object): Promise<Answer>;
  /** Waits for the stages that the command had to start itself, if any. */
  drained(): Promise<void>;
  isOwn: boolean;
}

function askerOf({ url, token }: Control): Connection["ask"] {
  const client = new Freshet(url, { token, timeoutMs: ANSWER_PATIENCE_MS });
  return <Answer>(method: string, path: string, values?: object) =>
    client.call<Answer>(method, path, { [method === "POST" ? "body" : "query"]: values }).catch((error) => {
      const silence = `Freshet does not answer at ${url}: ${messageOf(error.cause ?? error)}`;
      throw new UserError(error instanceof FreshetError ? error.message : silence);
    });
}

const toOther = (control: Control): Connection => ({ ask: askerOf(control), drained: async () => {}, isOwn: false });

async function toOwnNode(
  options: AskOptions,
  folder: DataFolder,
  { stages = () => false, serves = false }: Needs,
): Promise<Connection> {
  const { startNode } = await import("./start-node.js");
  const { control, pipeline } = await startNode(options, { folder, stages, serves });
  const drained = async () => {
    while (!(await pipeline.status.isDrained(stages))) await sleep(20);
  };
  if (serves) await drained();
  return { ask: askerOf(control), drained, isOwn: true };
}

/** Reaches the process that has the data folder open or, if there is none, becomes it for as long as the command runs. */
export async function connect(options: AskOptions, needs: Needs = {}): Promise<Connection> {
  if (options.server) {
    const token = givenAdminToken() ?? givenSearchToken() ?? "";
    return toOther({ url: options.server.replace(/\/+$/, ""), token });
  }
  const folder = new DataFolder(options.data);
  if (!folder.exists && !needs.creates && !process.env.FRESHET_CLICKHOUSE_URL) {
    throw new UserError(
      `there is no Freshet data in ${folder.path}: crawl a site first, or name the folder with --data`,
    );
  }
  for (const deadline = performance.now() + STARTING_PATIENCE_MS; ; await sleep(100)) {
    try {
      folder.open();
      break;
    } catch (error) {
      if (!(error instanceof FolderInUse) || performance.now() > deadline) throw error;
      const control = folder.control();
      if (control) return toOther(control);
    }
  }
  return toOwnNode(options, folder, needs);
}
