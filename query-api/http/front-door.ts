import { hash, timingSafeEqual } from "node:crypto";
import { BlockList, isIP } from "node:net";
import type { Request, Response } from "express";
import type { AppContext } from "./context.js";
import { Problem } from "./problem.js";
import { rateLimit } from "./rate-limit.js";
import type { Route } from "./route.js";

export interface Caller {
  /** As told by the trusted proxies, if it came through one. */
  address: string;
  token: "admin" | "search" | "wrong" | "none";
  /** May see pages that were fetched with a site's secret. */
  privileged: boolean;
  /** From this machine, and not by way of a proxy. */
  local: boolean;
}

const FORWARDING_HEADERS = [
  "x-forwarded-for",
  "forwarded",
  "x-real-ip",
  "x-forwarded-host",
  "x-forwarded-proto",
  "via",
];
const WRONG_TOKENS_A_MINUTE = 60;
const SAFE_TOKEN_LENGTH = 24;
const LOOPBACK = /^(::1$|(::ffff:)?127\.)/;

const family = (address: string) => (isIP(address) === 6 ? "ipv6" : "ipv4");

function networkMatcher(networks: string[]): (address: string) => boolean {
  if (networks.length === 0) return () => false;
  const list = new BlockList();
  for (const [address, bits] of networks.map((network) => network.split("/"))) {
    if (bits) list.addSubnet(address, Number(bits), family(address));
    else list.addAddress(address, family(address));
  }
  return (address) => list.check(address, family(address));
}

export function tokenMatcher(tokens: (string | undefined)[]): (token: string) => boolean {
  const digest = (token: string) => hash("sha256", token, "buffer");
  const known = tokens.flatMap((token) => (token ? [digest(token)] : []));
  return (token) => {
    const given = digest(token);
    return known.some((expected) => timingSafeEqual(expected, given));
  };
}

/** Some proxies write a port after the address. */
const withoutPort = (address: string) => address.replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, "$1$2");

/** Decides who is calling, and whether they may. */
export function createFrontDoor({ settings, tokens, logger }: AppContext) {
  const isAdminToken = tokenMatcher(tokens.admin);
  const isSearchToken = tokenMatcher([tokens.search]);
  const isProxy = networkMatcher(settings.trusted_proxies);
  const isAllowed = networkMatcher(settings.allow);
  const isBlocked = networkMatcher(settings.block);
  const isUnlimited = networkMatcher(settings.unlimited);
  const countRequest = rateLimit(settings.requests_per_minute, "requests");
  const countSubmission = rateLimit(settings.submissions_per_minute, "submissions");
  const countGuess = rateLimit(WRONG_TOKENS_A_MINUTE, "wrong tokens");
  const isGuessable = [...tokens.admin, tokens.search].some((token) => token && token.length < SAFE_TOKEN_LENGTH);
  let warned = false;

  function tokenOf(authorization: string | undefined): Caller["token"] {
    // Another scheme, such as Basic, is meant for a proxy in front.
    const given = authorization?.match(/^bearer +(.*)/i)?.[1];
    if (given === undefined) return "none";
    return isAdminToken(given) ? "admin" : isSearchToken(given) ? "search" : "wrong";
  }

  function forwardedAddress(request: Request, peer: string): string {
    if (!warned && !isProxy(peer)) {
      warned = true;
      logger.warn({ peer }, "ignoring forwarding headers: if this is your proxy, add it to api.trusted_proxies");
    }
    // Each proxy adds its own peer at the end, so all that stands before the last stranger is that stranger's word.
    const hops = String(request.headers["x-forwarded-for"]).split(",");
    let address = peer;
    while (isProxy(address)) {
      const told = withoutPort(hops.pop()?.trim() ?? "");
      if (!isIP(told)) break;
      address = told;
    }
    return address;
  }

  return {
    isProxy: (address: string) => isProxy(withoutPort(address)),

    identify(request: Request): Caller {
      const { headers } = request;
      const peer = request.socket.remoteAddress ?? "";
      const forwarded = FORWARDING_HEADERS.some((name) => name in headers);
      const token = tokenOf(headers.authorization);
      return {
        address: forwarded ? forwardedAddress(request, peer) : peer,
        token,
        privileged: token === "admin" || token === "search",
        local: !forwarded && LOOPBACK.test(peer),
      };
    },

    /** Throws the refusal. */
    admit({ address, token, local }: Caller, { access, submits }: Partial<Route>, response: Response): void {
      if (access === "probe") return;
      if (isBlocked(address) || (settings.allow.length > 0 && !local && !isAllowed(address))) {
        throw new Problem(403, "Requests from your address are not allowed.");
      }
      // Past the limit the right token is refused too, or the answer would still tell a right guess from a wrong one.
      if (isGuessable && token !== "none" && !local && !isUnlimited(address)) countGuess(address, token === "wrong");
      if (token !== "admin" && (settings.limit_loopback || !local) && !isUnlimited(address)) {
        countRequest(address);
        if (submits) countSubmission(address);
      }
      if (token === "wrong" || (access === "admin" && token === "none")) {
        const detail = token === "wrong" ? "The token is wrong." : "Send the admin token: Authorization: Bearer TOKEN.";
        throw new Problem(401, detail, { "WWW-Authenticate": "Bearer" });
      }
      if (access === "admin" && token !== "admin") throw new Problem(403, "The search token can only search.");
      if (token !== "none") response.setHeader("Cache-Control", "no-store");
    },
  };
}
