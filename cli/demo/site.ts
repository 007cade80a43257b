import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

export interface Document {
  type: string;
  body: string;
}

export interface DemoSite {
  origin: string;
  close(): void;
}

/** Serves on a free port of loopback whatever `find` gives for a path. */
export async function serveSite(find: (path: string) => Document | undefined): Promise<DemoSite> {
  const server = createServer((request, response) => {
    const document = find(request.url ?? "/");
    response.writeHead(document ? 200 : 404, { "content-type": `${document?.type ?? "text/plain"}; charset=utf-8` });
    response.end(document?.body ?? "Not found");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
