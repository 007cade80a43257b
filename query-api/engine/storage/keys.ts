import { fold, isAscii } from "../../../text/analysis/fold.js";
import { stem, stemmerFor } from "../../../text/analysis/stem.js";

// A key holds one UTF-8 byte in each character, so keys sort the same as strings and on disk.
// A term's key is `stem, stemmer, term`: all forms of a word lie side by side and are found with one seek.

const SEPARATOR = "\x01";
const NAME = "\x02";
const ADDRESS = "\x03";
const MAX_NAME_LENGTH = 100;

export const toBinary = (text: string): string => (isAscii(text) ? text : Buffer.from(text).toString("latin1"));
const fromBinary = (key: string): string => (isAscii(key) ? key : Buffer.from(key, "latin1").toString());

export const stemPrefix = (root: string): string => toBinary(root) + SEPARATOR;

export function termKey(term: string, language: string): string {
  const folded = fold(term);
  const root = stem(folded, language);
  return toBinary([root, stemmerFor(folded, language), term === root ? "" : term].join(SEPARATOR));
}

export const isTermKey = (key: string): boolean => key.charCodeAt(0) > ADDRESS.charCodeAt(0);

export function termOfKey(key: string): string {
  return fromBinary(key.slice(key.lastIndexOf(SEPARATOR) + 1) || key.slice(0, key.indexOf(SEPARATOR)));
}

export const stemmerOfKey = (key: string): string => key.slice(key.indexOf(SEPARATOR) + 1, key.lastIndexOf(SEPARATOR));

/** A whole title or anchor text, given as its folded words. */
export const nameKey = (words: string[]): string => NAME + toBinary(words.join(" ")).slice(0, MAX_NAME_LENGTH);

/** A page's address, with the scheme last so that a host and path make a prefix. */
export function addressKey(url: string): string {
  const cut = url.indexOf("://");
  return addressPrefix(`${url.slice(cut + 3)} ${url.slice(0, cut)}:`);
}

export const addressPrefix = (hostAndPath: string): string => ADDRESS + toBinary(hostAndPath);

export function urlOfKey(key: string): string {
  const cut = key.lastIndexOf(" ");
  return fromBinary(`${key.slice(cut + 1)}//${key.slice(1, cut)}`);
}
