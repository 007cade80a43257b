import type { Dispatcher } from "undici";
import { messageOf } from "../platform/errors.js";
import type { CrawlSettings } from "../schemas/settings/crawl.js";
import { type Resolver, systemResolver } from "./addresses.js";
import { decompress, decompressStart, TooLarge } from "./compression.js";
import { type Connection, createConnectionPool, PrivateAddress } from "./connections.js";

export interface HttpClientOptions {
  userAgent: string;
  proxy?: string;
  /** For the whole exchange, from the DNS look-up to the last byte. */
  timeoutMs: number;
  lookup?: Resolver;
}

export interface HttpRequest {
  url: string;
  method?: string;
  body?: string | Buffer;
  headers?: Record<string, string>;
  allowPrivate: boolean;
  /** Holds both before and after decompression. */
  maxBytes: number;
  /** Keep the first `maxBytes` of a larger body instead of failing. */
  truncate?: boolean;
  /** Decides from the content type whether a 2xx body is downloaded. */
  wanted?: (contentType: string) => boolean;
  signal?: AbortSignal;
}

export interface Reply {
  status: number;
  /** Names are in lower case. Repeated headers are joined by a newline. */
  headers: Record<string, string>;
  body: Buffer;
  /** The IP address that answered, or "" behind a proxy. */
  address: string;
  ms: number;
  skipped: boolean;
}

export interface Failure {
  failure: "private" | "timeout" | "too_large" | "network";
  reason: string;
}

export interface HttpClient {
  /** Never rejects, and never follows a redirect. */
  request(request: HttpRequest): Promise<Reply | Failure>;
  close(): Promise<void>;
}

/** What has arrived so far. */
interface Progress {
  status: number;
  headers: Record<string, string>;
  chunks: Buffer[];
  skipped: boolean;
  connection?: Connection;
  /** Why the exchange was ended from outside. */
  stopped?: Error;
}

class Timeout extends Error {}

const MAX_ERROR_PAGE_BYTES = 64 * 1024;
const HUNG_UP = "the server closed the connection before the answer was complete";
const OWN_AUTHORITY = "To trust an authority of your own, name its file in NODE_EXTRA_CA_CERTS";
const NETWORK_REASONS: Record<string, string> = {
  ENOTFOUND: "the host name does not resolve",
  EAI_AGAIN: "the DNS server did not answer",
  ECONNREFUSED: "the connection was refused",
  EHOSTUNREACH: "the host is unreachable",
  ENETUNREACH: "the network is unreachable",
  ECONNRESET: HUNG_UP,
  EPIPE: HUNG_UP,
  UND_ERR_SOCKET: HUNG_UP,
  UND_ERR_RES_CONTENT_LENGTH_MISMATCH: HUNG_UP,
  UND_ERR_HEADERS_OVERFLOW: "the headers of the answer are too large",
  UND_ERR_DESTROYED: "the request was cancelled",
};

const codeOf = (error: unknown): string => String((error as NodeJS.ErrnoException | undefined)?.code ?? "");
const isSuccess = (status: number): boolean => status >= 200 && status < 300;

function failureOf(error: unknown): Failure {
  const [code, message] = [codeOf(error), messageOf(error)];
  if (error instanceof PrivateAddress) return { failure: "private", reason: message };
  if (error instanceof TooLarge) return { failure: "too_large", reason: message };
  if (error instanceof Timeout) return { failure: "timeout", reason: message };
  if (/TIME(?:D?)OUT/.test(code)) return { failure: "timeout", reason: "the connection timed out" };
  if (/CERT|SIGNATURE/.test(code)) {
    const remedy = /SELF_SIGNED|ISSUER_CERT|LEAF_SIGNATURE/.test(code) ? `. ${OWN_AUTHORITY}` : "";
    return { failure: "network", reason: `its certificate is not valid: ${message}${remedy}` };
  }
  if (code.startsWith("ERR_SSL")) return { failure: "network", reason: `the TLS handshake failed (${code})` };
  return { failure: "network", reason: NETWORK_REASONS[code] ?? message };
}

/** Browsers escape the raw bytes of a Location, so the server gets back the bytes that it sent. */
const readLocation = (latin1: string): string =>
  latin1.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);

function joinHeaders(received: Record<string, string | string[] | undefined>): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const name in received) {
    const value = received[name] ?? "";
    headers[name] = typeof value === "string" ? value : value.join("\n");
  }
  // Several addresses joined would parse as one wrong address.
  if (headers.location) headers.location = readLocation(headers.location.split("\n", 1)[0] as string);
  return headers;
}

/** Fills `progress`, and resolves to whether the answer was read to its end. */
function receive(
  { dispatcher }: Connection,
  options: Dispatcher.DispatchOptions,
  { maxBytes, truncate, wanted }: HttpRequest,
  progress: Progress,
): Promise<boolean> {
  return new Promise((resolve, reject) => {
    let room = maxBytes;
    dispatcher.dispatch(options, {
      onRequestStart() {},
      onResponseStart(controller, status, headers) {
        if (status < 200) return;
        progress.status = status;
        progress.headers = joinHeaders(headers);
        if (!isSuccess(status)) room = Math.min(room, MAX_ERROR_PAGE_BYTES);
        else if (wanted?.(progress.headers["content-type"] ?? "") === false) {
          progress.skipped = true;
          resolve(false);
        } else if (!truncate && Number(headers["content-length"]) > maxBytes) {
          controller.abort(new TooLarge(maxBytes));
        }
      },
      onResponseData(controller, chunk) {
        if (progress.skipped || room < 0) return;
        progress.chunks.push(chunk);
        room -= chunk.length;
        if (room >= 0) return;
        if (truncate || !isSuccess(progress.status)) resolve(false);
        else controller.abort(new TooLarge(maxBytes));
      },
      onResponseEnd: () => resolve(true),
      onResponseError: (_controller, error) => reject(error),
    });
  });
}

function contentOf({ status, headers, chunks }: Progress, { maxBytes, truncate }: HttpRequest) {
  const [bytes, encoding] = [
    chunks.length === 1 ? chunks[0] : Buffer.concat(chunks),
    headers["content-encoding"] ?? "",
  ];
  if (bytes.length === 0) return bytes;
  if (!isSuccess(status)) {
    return decompressStart(bytes, encoding, Math.min(maxBytes, MAX_ERROR_PAGE_BYTES)).catch(() => Buffer.alloc(0));
  }
  return (truncate ? decompressStart : decompress)(bytes, encoding, maxBytes);
}

const userAgentOf = (contact?: string): string =>
  `Mozilla/5.0 (compatible; Freshet/0.1${contact ? `; +${contact}` : ""})`;

/** An HTTP client for strangers' servers: every request has a deadline, a size limit and the private-address guard. */
export function createHttpClient({ userAgent, proxy, timeoutMs, lookup }: HttpClientOptions): HttpClient {
  const pool = createConnectionPool({ proxy, timeoutMs, resolver: lookup ?? systemResolver });
  let closed = false;

  async function exchange(request: HttpRequest, progress: Progress): Promise<void> {
    const { origin, pathname, search } = new URL(request.url);
    const { method = "GET", body, allowPrivate } = request;
    const headers: Record<string, string> = {
      "user-agent": userAgent,
      accept: "*/*",
      "accept-encoding": "gzip, deflate, br",
    };
    for (const [name, value] of Object.entries(request.headers ?? {})) headers[name.toLowerCase()] = value;
    if (!allowPrivate) await pool.check(origin);

    for (let mayReuse = method === "GET"; ; mayReuse = false) {
      if (progress.stopped || closed) throw progress.stopped ?? new Error("the request was cancelled");
      const connection = pool.take(origin, allowPrivate, mayReuse);
      progress.connection = connection;
      let complete = false;
      try {
        complete = await receive(
          connection,
          { origin, path: pathname + search, method, headers, body },
          request,
          progress,
        );
        return;
      } catch (error) {
        // A server may close an idle connection just as it is used again, which says nothing about the page.
        const wasStale = connection.reused && progress.status === 0 && NETWORK_REASONS[codeOf(error)] === HUNG_UP;
        if (!wasStale) throw error;
      } finally {
        if (complete && !progress.stopped) pool.giveBack(connection);
        else void pool.discard(connection);
      }
    }
  }

  /** Ends at the deadline or the signal, whatever the exchange is waiting for. */
  function exchangeInTime(request: HttpRequest, progress: Progress): Promise<void> {
    return new Promise((resolve, reject) => {
      const release = () => {
        clearTimeout(timer);
        request.signal?.removeEventListener("abort", cancel);
      };
      const stop = (error: Error) => {
        release();
        progress.stopped = error;
        if (progress.connection) void pool.discard(progress.connection);
        reject(error);
      };
      const cancel = () => stop(new Error("the request was cancelled"));
      const timer = setTimeout(() => stop(new Timeout(`no complete answer within ${timeoutMs / 1000} s`)), timeoutMs);
      if (request.signal?.aborted) return cancel();
      request.signal?.addEventListener("abort", cancel);
      exchange(request, progress).finally(release).then(resolve, reject);
    });
  }

  return {
    async request(request) {
      const startedAt = performance.now();
      const progress: Progress = { status: 0, headers: {}, chunks: [], skipped: false };
      try {
        await exchangeInTime(request, progress).catch((error) => {
          // A redirect or an error has said all that matters in its status and headers.
          if (progress.status < 300) throw error;
        });
        const ms = Math.round(performance.now() - startedAt);
        const { status, headers, skipped, connection } = progress;
        const body = await contentOf(progress, request);
        return { status, headers, body, address: connection?.address ?? "", ms, skipped };
      } catch (error) {
        return failureOf(error);
      }
    },
    close() {
      closed = true;
      return pool.close();
    },
  };
}

/** With the name and the proxy that the operator has set. */
export const crawlerClient = ({ contact, proxy }: CrawlSettings, timeoutMs: number) =>
  createHttpClient({ userAgent: userAgentOf(contact), proxy, timeoutMs });
