import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { startThread } from "../../platform/threads.js";
import type { LoadService } from "./load-thread.js";

export interface Timing {
  perSecond: number;
  medianMs: number;
  p99Ms: number;
}

export function httpRequest(path: string, body?: unknown): Buffer {
  if (body === undefined) return Buffer.from(`GET ${path} HTTP/1.1\r\nHost: localhost\r\n\r\n`);
  const json = JSON.stringify(body);
  const headers = `Host: localhost\r\nContent-Type: application/json\r\nContent-Length: ${Buffer.byteLength(json)}`;
  return Buffer.from(`POST ${path} HTTP/1.1\r\n${headers}\r\n\r\n${json}`);
}

const REPLY_BYTES = 1 << 20;

function isWhole(buffer: Buffer, length: number): boolean {
  const head = buffer.toString("latin1", 0, Math.min(length, 1024));
  const bodyAt = head.indexOf("\r\n\r\n") + 4;
  if (bodyAt < 4) return false;
  const stated = /content-length: *(\d+)/i.exec(head)?.[1];
  return stated ? length >= bodyAt + Number(stated) : buffer.toString("latin1", length - 5, length) === "0\r\n\r\n";
}

/** One request at a time on a bare socket, since Node's HTTP client takes as long as a search does. */
async function openConnection(port: number) {
  const reply = Buffer.allocUnsafe(REPLY_BYTES);
  let length = 0;
  let waiting: { resolve(): void; reject(error: Error): void } | undefined;
  const callback = (bytes: number, chunk: Uint8Array) => {
    length += (chunk as Buffer).copy(reply, length, 0, bytes);
    if (!isWhole(reply, length)) return true;
    if (reply.toString("latin1", 9, 12) === "200") waiting?.resolve();
    else waiting?.reject(new Error(reply.toString("utf8", 0, length)));
    return true;
  };
  const socket = connect({
    port,
    host: "127.0.0.1",
    noDelay: true,
    onread: { buffer: Buffer.alloc(65_536), callback },
  });
  await once(socket, "connect");
  socket.on("error", () => {}).on("close", () => waiting?.reject(new Error("the server closed the connection")));
  return {
    ask: (request: Buffer) =>
      new Promise<void>((resolve, reject) => {
        length = 0;
        waiting = { resolve, reject };
        socket.write(request);
      }),
    close: () => socket.destroy(),
  };
}

/** By nearest rank. */
export const percentile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(values.length * share) - 1)];

interface Load {
  connections?: number;
  /** Between one answer and the next request. */
  pauseMs?: number;
  /** A number of seconds, or something to wait for. */
  lasting: number | Promise<unknown>;
}

/** Sends the requests round and round. Any answer but 200 ends the benchmark. */
export async function timeRequests(port: number, requests: Buffer[], load: Load): Promise<Timing> {
  const { connections = 1, pauseMs = 0, lasting } = load;
  const began = performance.now();
  const times: number[] = [];
  let sent = 0;
  let isOver = false;
  const ending = (typeof lasting === "number" ? sleep(lasting * 1000) : lasting).finally(() => {
    isOver = true;
  });
  const run = async () => {
    const { ask, close } = await openConnection(port);
    while (!isOver) {
      const askedAt = performance.now();
      await ask(requests[sent++ % requests.length]);
      times.push(performance.now() - askedAt);
      if (pauseMs > 0) await sleep(pauseMs);
    }
    close();
  };
  await Promise.all([ending, ...Array.from({ length: connections }, run)]);
  const perSecond = (times.length * 1000) / (performance.now() - began);
  return { perSecond, medianMs: percentile(times, 0.5), p99Ms: percentile(times, 0.99) };
}

/** From a thread of its own, for a benchmark whose servers would otherwise hold up its clock. */
export async function timeRequestsApart(
  port: number,
  requests: Buffer[],
  load: Load & { lasting: number },
): Promise<Timing> {
  const { service, terminate } = startThread<LoadService>(new URL("./load-thread.js", import.meta.url));
  return service.timeRequests(port, requests.map(String), load).finally(terminate);
}
