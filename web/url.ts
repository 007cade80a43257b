import { UserError } from "../platform/errors.js";

const TRACKING =
  /^(?:utm_\w+|[gd]clid|gclsrc|[gw]braid|gad_source|srsltid|(?:fb|ms|tw|tt|y)clid|msclkid|igshid|mc_[ce]id|mkt_tok|_ga|_gl|_hsenc|_hsmi)(?:=|$)/i;
const SESSION = /^(?:phpsessid|jsessionid|aspsessionid\w*|cfid|cftoken)=/i;
/** These names also identify content, so the value must look like a random token too. */
const LIKELY_SESSION = /^(?:sid|sess(?:ion)?_?id)=[0-9a-z]{26,}$/i;
const SESSION_IN_PATH = /;(?:jsessionid|phpsessid)=[^/;]*/gi;
const MAY_NEED_WORK = /[%?;@|^]/;
const ESCAPE_OR_UNSAFE = /%[0-9a-f]{2}|[^!#-;=?-[\]_a-z~]/gi;
const STRAY_PERCENT = /%(?![0-9a-f]{2})/i;
const UNRESERVED = /[\w.~-]/;

/** Gives each byte of a path or query one spelling, as RFC 3986 does. Each character of `text` is one byte. */
export function normalizeEscapes(text: string): string {
  // Next to a stray percent sign, a decoded digit could form a new escape.
  const mayDecode = !STRAY_PERCENT.test(text);
  return text.replace(ESCAPE_OR_UNSAFE, (match) => {
    if (match.length === 1) return `%${match.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
    const character = String.fromCharCode(Number.parseInt(match.slice(1), 16));
    return mayDecode && UNRESERVED.test(character) ? character : match.toUpperCase();
  });
}

const selectsContent = (parameter: string): boolean =>
  parameter !== "" && !TRACKING.test(parameter) && !SESSION.test(parameter) && !LIKELY_SESSION.test(parameter);

/** The one spelling of an http or https address that Freshet uses, or undefined for anything else. */
export function normalizeUrl(href: string, base?: string): string | undefined {
  const url = URL.parse(href, base);
  if (!url) return undefined;
  const whole = url.href;
  if (!whole.startsWith("http://") && !whole.startsWith("https://")) return undefined;
  const fragment = whole.indexOf("#");
  const address = fragment < 0 ? whole : whole.slice(0, fragment);
  if (!MAY_NEED_WORK.test(address)) return address;

  const path = normalizeEscapes(url.pathname);
  const bare = path.replace(SESSION_IN_PATH, "");
  // What is left can hold a dot segment, so it is parsed again.
  if (bare !== path) return normalizeUrl(url.origin + bare + url.search);
  const query = url.search.slice(1).split("&").map(normalizeEscapes).filter(selectsContent).join("&");
  return url.origin + path + (query && `?${query}`);
}

const SCHEME = /^([a-z][a-z0-9+.-]*):(?!\d+(?:[/?#]|$))/i;
const WRAPPED = /^(?:<(.*)>|["“](.*)["”]|['‘](.*)['’])$/s;
const ADDRESS_OR_TEST = /^[\d.]+$|\.test$/;

/** Whether a host name is, by its form, one of a private network. */
export const isLocalName = (hostname: string): boolean =>
  /^[^.]+\.?$|\.(?:local|localhost|localdomain|internal|intranet|lan|corp|home|home\.arpa)\.?$/.test(hostname);

/** Public sites mostly speak https; addresses, local names and unusual ports mostly speak http. */
function withLikelyScheme(text: string): string {
  const rest = text.replace(/^\/\//, "");
  const url = URL.parse(`http://${rest}`);
  const isPublic = url && !isLocalName(url.hostname) && !ADDRESS_OR_TEST.test(url.hostname);
  const secure = url && (url.port === "" ? isPublic : url.port.endsWith("443"));
  return `${secure && !/^[^/]*:80(?:[/?#]|$)/.test(rest) ? "https" : "http"}://${rest}`;
}

/** Judged on the text, so that a URL too broken to parse does not show its password either. */
function holdsPassword(text: string): boolean {
  const rest = text.replace(/^[^/@]*\/\/|^https?:\/?/i, "");
  return !/^mailto:/i.test(rest) && /^[^/?#:[]*:(?!\d*(?:[/?#]|$))[^@]*@/.test(rest);
}

/** Whether text in a file is meant as a URL: it has the scheme, or starts with more of a host than a bare word. */
export const looksLikeUrl = (text: string): boolean =>
  /^[<"“'‘]?(?:https?:\/|(?:\/\/)?(?:(?:[\p{L}\d-]+\.)+\p{L}[\p{L}\d-]+|(?:\d+\.){3}\d+|localhost|\p{L}[\p{L}\d-]*(?=:\d)|\[[\da-f:]+\])(?::\d+)?(?:[/?#>"”'’]|$))/iu.test(
    text.slice(0, 300),
  );

/** Reads an address as people type or paste it, and gives its normal form. */
export function parseUserUrl(text: string): string {
  const typed = text.trim().replace(WRAPPED, "$1$2$3").trim();
  if (typed === "") throw new UserError("The URL is empty.");
  const scheme = SCHEME.exec(typed)?.[1]?.toLowerCase();
  const isWeb = scheme === "http" || scheme === "https";
  if (holdsPassword(typed)) throw new UserError("The URL holds a password. Put that in the site's settings instead.");
  const refuse = (cause: string) =>
    new UserError(`${JSON.stringify(typed.length > 100 ? `${typed.slice(0, 100)}…` : typed)} ${cause}.`);
  if (scheme && !isWeb) throw refuse("is not an http or https URL");
  if (/[\r\n]|\shttps?:\/\//i.test(typed)) throw refuse("holds more than one URL or line");
  if (!scheme) {
    if (/^(?:[.~\\]|\/(?!\/))/.test(typed)) throw refuse("is a path, not a URL: it names no host");
    if (/^[^/]*@/.test(typed)) throw refuse("is an email address, not a URL");
    if (/^https?\/\//i.test(typed)) throw refuse("has no colon after its scheme");
    if (/^[\d.]+$/.test(typed) && typed.split(".").length !== 4) throw refuse("is a number, not a URL");
  }
  const url = normalizeUrl(scheme ? typed : withLikelyScheme(typed));
  if (!url || !/^(?:\[.*\]|[\w.-]+)$/.test(hostOf(url))) throw refuse("is not a URL: its host or port is not valid");
  return url;
}

/** Scheme, host and port of a URL in normal form. */
export function originOf(url: string): string {
  const path = url.indexOf("/", "https://".length);
  return path < 0 ? url : url.slice(0, path);
}

/** The host name of a URL in normal form, without its port. An IPv6 address keeps its brackets. */
export function hostOf(url: string): string {
  const authority = originOf(url).slice(url.indexOf(":") + 3);
  const colon = authority.lastIndexOf(":");
  return colon > authority.indexOf("]") ? authority.slice(0, colon) : authority;
}

/** Path and query of a URL in normal form. */
export const targetOf = (url: string): string => url.slice(originOf(url).length) || "/";

/** Origin and directory of a URL in normal form, ending in a slash. Every URL in the scope starts with it. */
export function scopeOf(url: string): string {
  const [path = "/"] = targetOf(url).split("?", 1);
  return originOf(url) + path.slice(0, path.lastIndexOf("/") + 1);
}
