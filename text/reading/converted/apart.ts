import { type ChildProcess, fork } from "node:child_process";
import { Unavailable } from "../../../platform/errors.js";
import { packagePath } from "../../../platform/package-root.js";
import type { Draft } from "../draft.js";
import { MAX_CONVERSION_BYTES, MAX_CONVERSION_MS, Unreadable } from "../limits.js";

export interface Conversion {
  fileType: "pdf" | "docx" | "md";
  url: string;
  content: Uint8Array;
}

export type Outcome = { draft: Draft } | { reason: string };

const IDLE_MS = 10_000;

/**
 * Reads documents one at a time in a child process. The libraries for these formats inflate and recurse without
 * limit, and only a process can be held to a budget of time and memory.
 */
export function createConverter({ maxMs = MAX_CONVERSION_MS, maxBytes = MAX_CONVERSION_BYTES } = {}) {
  let running: ChildProcess | undefined;
  let idle: NodeJS.Timeout | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  function stop(): void {
    running?.kill("SIGKILL");
    running = undefined;
  }

  function start(): ChildProcess {
    const child = fork(packagePath("dist/text/reading/converted/child.js"), [String(maxBytes)], {
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      execArgv: [],
      // It reads strangers' files, so it gets none of the secrets in the environment.
      env: {},
    });
    // The deadline of a conversion keeps this process alive; an idle child must not.
    child.unref();
    child.channel?.unref();
    return child;
  }

  async function convert(conversion: Conversion): Promise<Draft> {
    clearTimeout(idle);
    if (!running?.connected) running = start();
    const child = running;
    let deadline: NodeJS.Timeout | undefined;
    try {
      const outcome = await new Promise<Outcome>((resolve, reject) => {
        const fail = (error: Error) => {
          stop();
          reject(error);
        };
        deadline = setTimeout(fail, maxMs, new Unreadable(`The file takes more than ${maxMs / 1000} s to read.`));
        child.on("message", resolve);
        child.on("error", (cause) => fail(new Unavailable(`The document reader failed: ${cause.message}`)));
        child.on("exit", (code, signal) => fail(exitError(code, signal, maxBytes)));
        child.send(conversion);
      });
      if ("reason" in outcome) throw new Unreadable(outcome.reason);
      return outcome.draft;
    } finally {
      clearTimeout(deadline);
      for (const event of ["message", "error", "exit"]) child.removeAllListeners(event);
      child.on("error", () => {});
      idle = setTimeout(stop, IDLE_MS).unref();
    }
  }

  return (conversion: Conversion): Promise<Draft> => {
    const draft = queue.then(() => convert(conversion));
    queue = draft.then(noop, noop);
    return draft;
  };
}

const noop = () => {};

function exitError(code: number | null, signal: NodeJS.Signals | null, maxBytes: number): Error {
  if (signal === "SIGINT" || signal === "SIGTERM" || signal === "SIGHUP") {
    return new Unavailable("The document reader was stopped.");
  }
  if (signal) return new Unreadable(`The file takes more than ${maxBytes / 2 ** 20} MB of memory to read.`);
  return new Unreadable(`The document reader stopped with status ${code} on this file.`);
}

export const readApart = createConverter();
