import { lookup } from "node:dns/promises";
import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { messageOf, UserError } from "../platform/errors.js";

/** Gives every IP address of a host name. */
export type Resolver = (hostname: string) => Promise<string[]>;

export const systemResolver: Resolver = async (hostname) =>
  (await lookup(hostname, { all: true })).map(({ address }) => address);

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");
const NAT64 = ipaddr.parseCIDR("64:ff9b::/96");

const withoutBrackets = (host: string): string => (host.startsWith("[") ? host.slice(1, -1) : host);

/** The address that a host name spells out, or undefined if it needs DNS. */
export function literalAddress(hostname: string): string | undefined {
  const address = withoutBrackets(hostname);
  return isIP(address) ? address : undefined;
}

/** True for everything but a public unicast address, and so also for text that is no address. */
export function isPrivateAddress(ip: string): boolean {
  const literal = literalAddress(ip);
  if (!literal || !ipaddr.isValid(literal)) return true;
  const address = ipaddr.parse(literal);
  if (address.kind() === "ipv4") return address.range() !== "unicast";
  // A network with IPv6 alone reaches every IPv4 site through NAT64, so the address inside decides.
  if (address.match(NAT64)) return isPrivateAddress(address.toByteArray().slice(12).join("."));
  return address.range() !== "unicast" || !address.match(GLOBAL_IPV6);
}

/** Whether any address of a host is private at this moment. */
export async function isPrivateHost(hostname: string, resolver = systemResolver): Promise<boolean> {
  if (literalAddress(hostname)) return isPrivateAddress(hostname);
  const unresolved = (cause: string) => new UserError(`The host name ${hostname} does not resolve (${cause}).`);
  const addresses = await resolver(hostname).catch((error) => {
    throw unresolved(error?.code ?? messageOf(error));
  });
  if (addresses.length === 0) throw unresolved("it has no address");
  return addresses.some(isPrivateAddress);
}
