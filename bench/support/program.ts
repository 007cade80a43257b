import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const TICKS_A_SECOND = 100;

export interface Usage {
  cpuSeconds: number;
  memoryMb: number;
  peakMemoryMb: number;
  openFiles: number;
}

export function usageOf(pid: number | undefined): Usage {
  const read = (name: string) => readFileSync(`/proc/${pid}/${name}`, "utf8");
  const [user, system] = read("stat")
    .replace(/^.*\) /, "")
    .split(" ")
    .slice(11)
    .map(Number);
  const status = read("status");
  const mb = (name: string) => (Number((new RegExp(`${name}:\\s*(\\d+)`).exec(status) as string[])[1]) * 1024) / 1e6;
  return {
    cpuSeconds: (user + system) / TICKS_A_SECOND,
    memoryMb: mb("VmRSS"),
    peakMemoryMb: mb("VmHWM"),
    openFiles: readdirSync(`/proc/${pid}/fd`).length,
  };
}

/** A program that ends with the benchmark. Its usage comes from Linux's /proc, and covers all its threads. */
export class Program {
  output = "";
  readonly ended: Promise<number | null>;
  private readonly child: ChildProcess;
  private last: Usage = { cpuSeconds: 0, memoryMb: 0, peakMemoryMb: 0, openFiles: 0 };

  constructor(command: string, args: string[], options: SpawnOptions = {}) {
    this.child = spawn(command, args, { ...options, env: { ...process.env, ...options.env } });
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream?.setEncoding("utf8").on("data", (text) => {
        this.output = (this.output + text).slice(-20_000);
      });
    }
    const kill = () => this.child.kill("SIGKILL");
    const watch = setInterval(() => this.usage(), 250);
    process.once("exit", kill);
    this.ended = once(this.child, "close").then(([code]) => {
      clearInterval(watch);
      process.off("exit", kill);
      return code;
    });
  }

  /** After its end, the last that was seen. */
  usage(): Usage {
    try {
      this.last = usageOf(this.child.pid);
    } catch {}
    return this.last;
  }

  /** Asks until there is an answer, and fails if the program ends first. */
  async until<T>(ask: () => T | Promise<T>, everyMs = 20): Promise<NonNullable<T>> {
    for (; this.child.exitCode === null && this.child.signalCode === null; await sleep(everyMs)) {
      const answer = await Promise.resolve()
        .then(ask)
        .catch(() => undefined);
      if (answer) return answer;
    }
    throw new Error(`${this.child.spawnargs.join(" ")} ended:\n${this.output}`);
  }

  async finished(): Promise<Usage> {
    if ((await this.ended) !== 0) throw new Error(`${this.child.spawnargs.join(" ")} failed:\n${this.output}`);
    return this.last;
  }

  async stop(): Promise<void> {
    this.child.kill("SIGTERM");
    await this.ended;
  }
}

export async function scratchFolder(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "freshet-bench-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Of the files below a folder, which may be changing. */
export function megabytesIn(folder: string): number {
  let bytes = 0;
  try {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) bytes += megabytesIn(path) * 1e6;
      else if (entry.isFile()) bytes += (statSync(path, { throwIfNoEntry: false })?.blocks ?? 0) * 512;
    }
  } catch {}
  return bytes / 1e6;
}

export async function secondsFor(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => process.exit(1));
