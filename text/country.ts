import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { isIP } from "node:net";
import type { CountryResponse, Reader } from "mmdb-lib";
import { messageOf, UserError } from "../platform/errors.js";
import { countryCode } from "./country-codes.js";

export interface CountryClues {
  /** The country that the operator gave the site. */
  siteSetting?: string;
  /** The region that the page declares. */
  region?: string;
  url: string;
  /** The IP address that served the page. */
  address?: string;
}

/** Country domains that are sold to the whole world for the way that they read. */
const GENERIC_DOMAINS = new Set(
  "AC AD AI AS BZ CC CD CF CO CX DJ FM GA GG GL GQ IM IO LA LY ME ML MS NU PW SC SH SO SR ST SU TK TO TV VC WS".split(
    " ",
  ),
);
/** Under such a domain, these second levels are still the country's own: gov.co, com.ly. */
const LOCAL_SECOND_LEVEL = /\.(?:com|co|org|net|edu|ac|gov|gob|mil)\.[a-z]{2}$/;

function countryOfDomain(url: string): string {
  const host = URL.parse(url)?.hostname.replace(/\.$/, "") ?? "";
  const code = countryCode(/\.([a-z]{2})$/.exec(host)?.[1]);
  return GENERIC_DOMAINS.has(code) && !LOCAL_SECOND_LEVEL.test(host) ? "" : code;
}

function openDatabase(path: string): Reader<CountryResponse & { country_code?: string }> {
  // Loaded only when it is needed, since every parse thread would pay for it.
  const mmdb: typeof import("mmdb-lib") = createRequire(import.meta.url)("mmdb-lib");
  try {
    return new mmdb.Reader(readFileSync(path));
  } catch (error) {
    throw new UserError(`Cannot read ${path} as an IP database in MaxMind DB format: ${messageOf(error)}`);
  }
}

/** Gives `countryOf`, which answers with an ISO 3166-1 code, or "" for a page that is for everywhere. */
export function createCountryFinder(ipDatabasePath?: string): { countryOf(clues: CountryClues): string } {
  const database = ipDatabasePath ? openDatabase(ipDatabasePath) : undefined;

  function countryOfAddress(address = ""): string {
    const ip = address.replace(/^::ffff:(?=\d+\.)/i, "");
    if (!database || !isIP(ip) || isIP(ip) > database.metadata.ipVersion) return "";
    const record = database.get(ip);
    return countryCode(record?.country?.iso_code ?? record?.country_code);
  }

  return {
    countryOf: ({ siteSetting, region, url, address }) =>
      countryCode(siteSetting) || countryCode(region) || countryOfDomain(url) || countryOfAddress(address),
  };
}
