import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";

/** A site on a loopback address, for as long as the benchmark runs. Gives its origin. */
export async function serve(host: string, answer: RequestListener): Promise<string> {
  const server = createServer(answer).listen(0, host).unref();
  await once(server, "listening");
  return `http://${host}:${(server.address() as AddressInfo).port}`;
}

/** Linux answers on all of 127.0.0.0/8. */
export const loopbackHost = (number: number): string => `127.1.${Math.floor(number / 250)}.${(number % 250) + 1}`;
