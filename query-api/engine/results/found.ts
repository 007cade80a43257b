import { fromBinary, toBinary } from "../storage/keys.js";
import type { Found, SearchResult } from "../types.js";

/** Only a hit starts so: within a string the quotes would be escaped, and a section starts with its title. */
const URL_OF_HIT = /\{"url":"([^"]*)"/g;

export const decoded = <Result extends Found>(found: Result): Result & SearchResult => ({
  ...found,
  hits: typeof found.hits === "string" ? JSON.parse(fromBinary(found.hits)) : found.hits,
});

export const urlsIn = ({ hits }: Found): string[] =>
  typeof hits === "string" ? Array.from(hits.matchAll(URL_OF_HIT), ([, url]) => url) : hits.map(({ url }) => url);

/** JSON with one byte of UTF-8 in each character. */
export const binaryJson = (value: unknown): string => toBinary(JSON.stringify(value));

export function jsonOf(found: Found): string {
  const { hits } = found;
  return `${binaryJson({ ...found, hits: undefined }).slice(0, -1)},"hits":${typeof hits === "string" ? hits : binaryJson(hits)}}`;
}
