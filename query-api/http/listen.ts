import { once } from "node:events";
import type { RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { UserError } from "../../platform/errors.js";
import { createHttpServer } from "./server.js";

const CLOSE_GRACE_MS = 1000;
const LISTEN_FAILURES: Record<string, string> = {
  EADDRINUSE: "is already in use: choose another with --port",
  EACCES: "may not be used by this user: choose another with --port",
  EADDRNOTAVAIL: "is not an address of this machine: check --host",
  ENOTFOUND: "is not an address of this machine: check --host",
  EAI_AGAIN: "is not an address of this machine: check --host",
};

export interface Listening {
  url: string;
  /** Gives the requests in hand a moment to finish. */
  close(): Promise<void>;
}

export async function listen(listener: RequestListener, host: string, port: number): Promise<Listening> {
  const server = createHttpServer(listener);
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    throw new UserError(`port ${port} on ${host} ${LISTEN_FAILURES[code] ?? `cannot be listened on: ${message}`}`);
  }
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      const impatience = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
      await once(server.close(), "close");
      clearTimeout(impatience);
    },
  };
}
