import { setImmediate } from "node:timers/promises";
import { messageOf, Unavailable, UserError } from "../platform/errors.js";
import { plain } from "./output/text.js";

const STOP_PATIENCE_MS = 10_000;
const SIGNALS = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 } as const;

const cleanUps: (() => unknown)[] = [];
let isEnding = false;
let stopsNormally = false;
let wasSignalled = false;
let isOutputLost = false;

/** Run when the process ends, the last added first. */
export const atExit = (cleanUp: () => unknown): void => void cleanUps.unshift(cleanUp);

/** For a command that runs until it is stopped, so that stopping it is no failure. */
export function untilStopped(): Promise<never> {
  stopsNormally = true;
  return new Promise(() => {});
}

/** Dying at once is always safe, so nobody has to wait long for a clean stop. */
const die = () => process.kill(process.pid, "SIGKILL");

async function end(code: number): Promise<void> {
  if (isEnding) return;
  isEnding = true;
  const impatience = setTimeout(die, STOP_PATIENCE_MS);
  for (const cleanUp of cleanUps) await Promise.resolve().then(cleanUp).catch(report);
  // A reader such as `less` may take as long as it likes, unless a signal comes.
  if (!wasSignalled) clearTimeout(impatience);
  for (const name of Object.keys(SIGNALS)) process.removeAllListeners(name);
  for (const stream of [process.stdout, process.stderr]) await new Promise((done) => stream.write("", done));
  await setImmediate();
  process.exit(code || Number(isOutputLost));
}

function report(error: unknown): void {
  const isPlain = error instanceof UserError || error instanceof Unavailable;
  const text = isPlain ? plain(messageOf(error)) : error instanceof Error ? error.stack : String(error);
  process.stderr.write(`freshet: ${text}\n`);
}

function fail(error: unknown): void {
  if (isEnding) return;
  report(error);
  void end(1);
}

/** Runs a command to its end, its failure or a signal, cleans up, and exits. */
export function runToExit(command: () => Promise<unknown>): void {
  for (const [name, code] of Object.entries(SIGNALS)) {
    process.on(name, () => {
      wasSignalled = true;
      void end(stopsNormally ? 0 : code);
    });
  }
  process.on("uncaughtException", fail);
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    // A reader such as `head` may leave early.
    if (error.code !== "EPIPE" && !isOutputLost) {
      isOutputLost = true;
      report(new UserError(`the output cannot be written: ${error.message}`));
    }
    void end(0);
  });
  command().then(() => end(Number(process.exitCode ?? 0)), fail);
}
