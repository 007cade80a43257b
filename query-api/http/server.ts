import { createServer, type RequestListener, type Server } from "node:http";

/** A server with the limits that the public internet calls for. */
export const createHttpServer = (listener: RequestListener): Server =>
  createServer(
    {
      // Room for the longest query in any script, once it is percent-encoded.
      maxHeaderSize: 32 * 1024,
      headersTimeout: 20_000,
      requestTimeout: 120_000,
      connectionsCheckingInterval: 5000,
      // Longer than proxies keep an idle connection, so that they never send on one that is closing.
      keepAliveTimeout: 75_000,
    },
    listener,
  );
