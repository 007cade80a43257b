import { messageOf, Unavailable, UserError } from "../platform/errors.js";
import { plain } from "./output/text.js";

const STOP_PATIENCE_MS = 10_000;
const SIGNALS = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 } as const;

const cleanUps: (() => unknown)[] = [];
let isEnding = false;
let stopsNormally = false;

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
  setTimeout(die, STOP_PATIENCE_MS);
  for (const cleanUp of cleanUps) await Promise.resolve().then(cleanUp).catch(report);
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))));
  process.exit(code);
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
  for (const [name, code] of Object.entries(SIGNALS)) process.on(name, () => end(stopsNormally ? 0 : code));
  process.on("uncaughtException", fail);
  // A reader such as `head` may leave early.
  process.stdout.on("error", () => end(0));
  command().then(() => end(Number(process.exitCode ?? 0)), fail);
}
