import ipaddr from "ipaddr.js";
import { getDomain } from "tldts";
import { isLocalName } from "../../web/url.js";

const hostStart = (url: string) => url.indexOf("//") + 2;
const withoutWww = (rest: string) => (rest.startsWith("www.") ? rest.slice(4) : rest);

/** The host and port of a URL in normal form, without `www.`. */
export const siteOf = (url: string): string => withoutWww(url.slice(hostStart(url), url.indexOf("/", hostStart(url))));

/** Equal for sites that one party runs, as far as names tell: a registered domain, or "" for the private network. */
export function ownerOf(site: string): string {
  const host = site.replace(/:\d+$/, "").replace(/^\[|\]$/g, "");
  if (/:|\.\d+$/.test(host) && ipaddr.isValid(host)) return ipaddr.process(host).range() === "unicast" ? host : "";
  return isLocalName(host) ? "" : (getDomain(host, { allowPrivateDomains: true }) ?? host);
}

export const isHomePage = (url: string): boolean => /^[^/]*\/\/[^/]*\/(index\.\w+)?$/.test(url);

/** Whether one address is a home page, or that of a directory that holds the other. */
export function standsAbove(upper: string, url: string): boolean {
  const directory = upper.replace(/\/(index\.\w+)?$|$/, "/");
  return isHomePage(upper) || (url.startsWith(directory) && url[directory.length] !== "?");
}

/** The same address with the other scheme, with or without `www.`, or both. */
export function twinsOf(url: string): string[] {
  const rest = url.slice(hostStart(url));
  const otherRest = rest.startsWith("www.") ? withoutWww(rest) : `www.${rest}`;
  const [scheme, otherScheme] = url.startsWith("https:") ? ["https://", "http://"] : ["http://", "https://"];
  return [otherScheme + rest, scheme + otherRest, otherScheme + otherRest];
}
