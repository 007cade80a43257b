import { createRequire } from "node:module";
import { type MessagePort, parentPort, Worker, type WorkerOptions } from "node:worker_threads";
import { type Endpoint, expose, type Remote, transferHandlers, wrap } from "comlink";
import { Unavailable, UserError } from "./errors.js";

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
