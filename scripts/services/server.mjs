import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

export const HOST = "127.0.0.1";
const START_MS = 120_000;

export async function freePort() {
  const server = createServer().listen(0, HOST);
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

const accepts = (port) =>
  new Promise((resolve) => {
    const socket = connect(port, HOST, () => resolve(Boolean(socket.destroy()))).on("error", () => resolve(false));
  });

/** A program that listens on a port. It can be killed and started again, and never outlives this process. */
export class Server {
  constructor({ name, command, args, port, logFile }) {
    Object.assign(this, { name, command, args, port, logFile });
  }

  async start() {
    if (await accepts(this.port)) throw new Error(`${this.name} needs port ${this.port}, which is taken`);
    const log = openSync(this.logFile, "a");
    const child = spawn(this.command, this.args, { stdio: ["ignore", log, log] });
    closeSync(log);
    await once(child, "spawn").catch(() => Promise.reject(new Error(`${this.name} needs ${this.command} on the PATH`)));
    const kill = () => child.kill("SIGKILL");
    process.on("exit", kill);
    this.child = child;
    this.exited = once(child, "exit").then(([, signal]) => {
      process.off("exit", kill);
      if (signal === "SIGABRT" && !child.killed) return this.restart();
    });
    for (const deadline = Date.now() + START_MS; !(await accepts(this.port)); await sleep(100)) {
      if (child.exitCode === null && child.signalCode === null && Date.now() < deadline) continue;
      throw new Error(`${this.name} did not start:\n${readFileSync(this.logFile, "utf8").slice(-2000)}`);
    }
    return this;
  }

  /** As a service manager would. chdb's engine is not made to be a server, and aborts now and then when it is one. */
  async restart() {
    console.error(`${this.name} aborted and is started again. ${readFileSync(this.logFile, "utf8").slice(-2000)}`);
    this.restarting = this.start();
    await this.restarting;
    await this.exited;
  }

  async stop(signal = "SIGKILL") {
    await this.restarting;
    this.child?.kill(signal);
    await this.exited;
  }
}
