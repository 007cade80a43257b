import { createServer, type RequestListener, type Server, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { PROBLEM_TYPE, Problem } from "./problem.js";

/** Room for the longest query in any script, once it is percent-encoded. */
const MAX_HEAD_KIB = 32;

const UNREADABLE: Record<string, Problem> = {
  HPE_HEADER_OVERFLOW: new Problem(431, `The address and headers are past the limit of ${MAX_HEAD_KIB} KiB.`),
  ERR_HTTP_REQUEST_TIMEOUT: new Problem(408, "The request took too long to arrive."),
};
const MALFORMED = new Problem(400, "The request is not valid HTTP. Is its address percent-encoded?");

/** Node's own answers to these have no body to name the cause. */
function refuseUnreadable({ code = "" }: NodeJS.ErrnoException, socket: Duplex): void {
  const { status, document } = UNREADABLE[code] ?? MALFORMED;
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Type: ${PROBLEM_TYPE}`;
  if (socket.writable) socket.write(`${head}\r\nContent-Length: ${Buffer.byteLength(document)}\r\n\r\n${document}`);
  socket.destroy();
}

/** A server with the limits that the public internet calls for. */
export const createHttpServer = (listener: RequestListener): Server =>
  createServer(
    {
      maxHeaderSize: MAX_HEAD_KIB * 1024,
      headersTimeout: 20_000,
      requestTimeout: 120_000,
      connectionsCheckingInterval: 5000,
      // Longer than proxies keep an idle connection, so that they never send on one that is closing.
      keepAliveTimeout: 75_000,
    },
    listener,
  ).on("clientError", refuseUnreadable);
