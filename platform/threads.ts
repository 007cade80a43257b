import { existsSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { constants, getPriority, setPriority } from "node:os";
import { type MessagePort, parentPort, Worker, type WorkerOptions } from "node:worker_threads";
import { type Endpoint, expose, type Remote, transferHandlers, wrap } from "comlink";
import { Unavailable, UserError } from "./errors.js";

const OWN_THREADS = "/proc/self/task";

const endpointOf: (port: MessagePort | Worker) => Endpoint = createRequire(import.meta.url)(
  "comlink/dist/umd/node-adapter.js",
);

// Callers act on an error's class, which would not survive the trip between threads.
const CLASSES = [UserError, Unavailable, Error];
const thrown = transferHandlers.get("throw");
transferHandlers.set("throw", {
  canHandle: (value): value is { value: Error } => thrown?.canHandle(value) ?? false,
  serialize: ({ value }: { value: Error }) => [
    { kind: CLASSES.findIndex((kind) => value instanceof kind), message: value.message, stack: value.stack },
    [],
  ],
  deserialize({ kind, message, stack }: { kind: number; message: string; stack: string }) {
    throw Object.assign(new (CLASSES[kind] ?? Error)(message), { stack });
  },
});

export type { Remote };
export const exposeOn = (port: MessagePort, service: unknown): void => expose(service, endpointOf(port));
export const callThrough = <Service>(port: MessagePort | Worker): Remote<Service> => wrap<Service>(endpointOf(port));
export const exposeToParent = (service: unknown): void => exposeOn(parentPort as MessagePort, service);

/** An error that the thread does not catch ends the process, which is safe at any moment. */
export function startThread<Service>(file: URL, options?: WorkerOptions) {
  const worker = new Worker(file, options);
  return { service: callThrough<Service>(worker), terminate: () => worker.terminate() };
}

/** Lowers the priority of a thread, by default this one, and of those that it starts. Only Linux has one for each. */
export function giveWay(steps: number, thread = 0): void {
  if (process.platform !== "linux") return;
  try {
    setPriority(thread, Math.min(constants.priority.PRIORITY_LOW, getPriority(thread) + steps));
  } catch {
    // The thread has ended, or a sandbox forbids this. All works without it.
  }
}

/** For the start: the only other threads are then Node's own, which compile, collect garbage and run ClickHouse. */
export function putOtherThreadsBehind(steps: number): void {
  const threads = existsSync(OWN_THREADS) ? readdirSync(OWN_THREADS).map(Number) : [];
  for (const thread of threads) if (thread !== process.pid) giveWay(steps, thread);
}

export interface Packed {
  bytes: Uint8Array<ArrayBuffer>;
  lengths: number[];
}

/** Many buffers as one that can be handed over. Sent one by one, each would drag along the pool it was cut from. */
export function pack(buffers: readonly Uint8Array[]): Packed {
  const lengths = buffers.map(({ length }) => length);
  const bytes = Buffer.allocUnsafeSlow(lengths.reduce((sum, length) => sum + length, 0));
  let at = 0;
  for (const buffer of buffers) {
    bytes.set(buffer, at);
    at += buffer.length;
  }
  return { bytes, lengths };
}

export function unpack({ bytes, lengths }: Packed): Uint8Array[] {
  let end = 0;
  return lengths.map((length) => {
    end += length;
    return bytes.subarray(end - length, end);
  });
}
