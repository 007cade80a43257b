import { isIP, type LookupFunction } from "node:net";
import { buildConnector, Client, type Dispatcher, ProxyAgent } from "undici";
import { isPrivateAddress, literalAddress, type Resolver } from "./addresses.js";
import { hostOf, isLocalName } from "./url.js";

const MAX_IDLE_CONNECTIONS = 512;
const IDLE_MS = 10_000;
const MAX_HEADER_BYTES = 64 * 1024;

export class PrivateAddress extends Error {
  constructor(address: string) {
    super(`${address} is a private address`);
  }
}

/** Carries one request at a time, to one origin, with one answer to whether private addresses are allowed. */
export interface Connection {
  key: string;
  dispatcher: Dispatcher;
  /** The address that is connected to, or "" behind a proxy. */
  address: string;
  reused: boolean;
}

interface PoolOptions {
  proxy: string | undefined;
  timeoutMs: number;
  resolver: Resolver;
}

/** The socket connects to what this gives it, so no second look-up can change the answer. */
function guardedLookup(resolver: Resolver, allowPrivate: boolean): LookupFunction {
  async function permitted(hostname: string) {
    const all = await resolver(hostname);
    if (all[0] === undefined) throw Object.assign(new Error("no address"), { code: "ENOTFOUND" });
    const addresses = all.filter((address) => allowPrivate || !isPrivateAddress(address));
    if (addresses.length === 0) throw new PrivateAddress(all[0]);
    return addresses.map((address) => ({ address, family: isIP(address) }));
  }
  return (hostname, _options, callback) => {
    permitted(hostname).then(
      (addresses) => callback(null, addresses),
      (error) => callback(error, []),
    );
  };
}

/** A proxy resolves names itself. A name that only it can resolve passes, unless it is local by its form. */
async function checkBeforeProxy(hostname: string, resolver: Resolver): Promise<void> {
  if (isLocalName(hostname)) throw new PrivateAddress(hostname);
  const address = (await resolver(hostname).catch(() => [])).find(isPrivateAddress);
  if (address) throw new PrivateAddress(address);
}

/** Guarded connections, of which only the most recently used stay open. */
export function createConnectionPool({ proxy, timeoutMs, resolver }: PoolOptions) {
  const idleByKey = new Map<string, Connection[]>();
  const idleByAge = new Set<Connection>();
  const open = new Set<Connection>();
  // The caller's one deadline replaces undici's timeouts for headers and body.
  const options = { headersTimeout: 0, bodyTimeout: 0, keepAliveTimeout: IDLE_MS, maxHeaderSize: MAX_HEADER_BYTES };
  const connector = (allowPrivate: boolean) =>
    buildConnector({ timeout: timeoutMs, autoSelectFamily: true, lookup: guardedLookup(resolver, allowPrivate) });
  const [connectPublic, connectAnywhere] = [connector(false), connector(true)];

  function create(key: string, origin: string, allowPrivate: boolean): Connection {
    const connect: buildConnector.connector = (target, callback) =>
      (allowPrivate ? connectAnywhere : connectPublic)(target, (...result) => {
        connection.address = result[1]?.remoteAddress ?? "";
        callback(...result);
      });
    const dispatcher = proxy
      ? new ProxyAgent({ ...options, uri: proxy, proxyTunnel: false })
      : new Client(origin, { ...options, connect });
    const connection = { key, dispatcher, address: "", reused: false };
    open.add(connection);
    return connection;
  }

  function leaveIdle(connection: Connection): void {
    if (!idleByAge.delete(connection)) return;
    const others = (idleByKey.get(connection.key) ?? []).filter((other) => other !== connection);
    if (others.length > 0) idleByKey.set(connection.key, others);
    else idleByKey.delete(connection.key);
  }

  function discard(connection: Connection): Promise<void> {
    leaveIdle(connection);
    open.delete(connection);
    return connection.dispatcher.destroy().catch(() => {});
  }

  return {
    /** Refuses a private origin where the connection's own look-up would not see it. */
    async check(origin: string): Promise<void> {
      const hostname = hostOf(origin);
      const literal = literalAddress(hostname);
      if (literal && isPrivateAddress(literal)) throw new PrivateAddress(literal);
      if (!literal && proxy) await checkBeforeProxy(hostname, resolver);
    },
    take(origin: string, allowPrivate: boolean, mayReuse: boolean): Connection {
      const key = `${allowPrivate} ${origin}`;
      const connection = mayReuse ? idleByKey.get(key)?.at(-1) : undefined;
      if (!connection) return create(key, origin, allowPrivate);
      leaveIdle(connection);
      return connection;
    },
    giveBack(connection: Connection): void {
      connection.reused = true;
      idleByKey.set(connection.key, [...(idleByKey.get(connection.key) ?? []), connection]);
      idleByAge.add(connection);
      if (idleByAge.size > MAX_IDLE_CONNECTIONS) void discard(idleByAge.values().next().value as Connection);
    },
    discard,
    async close(): Promise<void> {
      await Promise.all([...open].map(discard));
    },
  };
}
