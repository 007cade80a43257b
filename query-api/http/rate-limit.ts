import { hash, randomUUID } from "node:crypto";
import ipaddr from "ipaddr.js";
import { tryLater } from "./problem.js";

const MINUTE_MS = 60_000;
const SLOTS = 2 ** 19;

/** An IPv6 client owns a whole /56, so that is what is counted. */
export function clientOf(address: string): string {
  if (!address.includes(":") || !ipaddr.isValid(address)) return address;
  const parsed = ipaddr.process(address);
  return parsed.kind() === "ipv4" ? parsed.toString() : parsed.toByteArray().slice(0, 7).join();
}

/**
 * A token bucket for each client, kept as the time at which it will be full again. Its memory is fixed, however many
 * clients come: each has two slots of the table and is judged by the emptier, so sharing one with another does no harm.
 * The salt keeps a client from choosing an address that is counted with somebody else's.
 */
export function rateLimit(perMinute: number, what: string, salt: string = randomUUID()) {
  const fullAt = new Float64Array(SLOTS);
  const costMs = MINUTE_MS / perMinute;
  /** Throws if the client has no allowance left, even for something that is not `counted` against it. */
  return (address: string, counted = true): void => {
    const digest = hash("sha256", salt + clientOf(address), "buffer");
    const slots = [0, 4].map((at) => digest.readUInt32LE(at) % fullAt.length);
    // Unmoved by a change of the date.
    const now = Math.floor(process.uptime() * 1000);
    const owedMs = Math.max(0, Math.min(fullAt[slots[0]], fullAt[slots[1]]) - now) + costMs;
    if (Math.round(owedMs) > MINUTE_MS) {
      const seconds = Math.ceil((owedMs - MINUTE_MS) / 1000);
      throw tryLater(429, `The limit is ${perMinute} ${what} a minute. Try again in ${seconds} s.`, seconds);
    }
    if (counted) for (const slot of slots) fullAt[slot] = Math.max(fullAt[slot], now + owedMs);
  };
}
