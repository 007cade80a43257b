import { crc32 } from "node:zlib";
import { isAscii } from "../../../text/analysis/fold.js";
import { memo } from "../../../text/analysis/memo.js";
import { stem, stemmerFor, stemWith } from "../../../text/analysis/stem.js";
import { isStopWord } from "../../../text/analysis/stop-words.js";
import type { Unit } from "../../../text/analysis/words.js";

// A key holds one UTF-8 byte in each character, so keys sort the same as strings and on disk.
// A term's key is its stem, its stemmer, and how it differs from the stem: all forms of a word lie side by side and
// are found with one seek. Keys of other kinds start with a byte that no term has.

const SEPARATOR = "\x01";
const TITLE = "\x02";
const ADDRESS = "\x03";
const TOPIC = "\x04";
const CAPITALS = "\x05";
const NO_STEMMER = "--";
const MAX_TITLE_LENGTH = 100;

export const toBinary = (text: string): string => (isAscii(text) ? text : Buffer.from(text).toString("latin1"));
const fromBinary = (key: string): string => (isAscii(key) ? key : Buffer.from(key, "latin1").toString());

export const stemPrefix = (root: string): string => toBinary(root) + SEPARATOR;

export function termKey(term: string, folded: string, language: string): string {
  const stemmer = stemmerFor(folded, language);
  const root = stemWith(stemmer, folded);
  if (term === root) return stemPrefix(root) + stemmer;
  const from = toBinary(root);
  const to = toBinary(term);
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) shared++;
  return `${from}${SEPARATOR}${stemmer || NO_STEMMER}${String.fromCharCode(shared)}${to.slice(shared)}`;
}

export function termOfKey(key: string): string {
  const cut = key.indexOf(SEPARATOR);
  return fromBinary(
    key.length > cut + 3 ? key.slice(0, key.charCodeAt(cut + 3)) + key.slice(cut + 4) : key.slice(0, cut),
  );
}

export function stemmerOfKey(key: string): string {
  const cut = key.indexOf(SEPARATOR);
  return key.startsWith(NO_STEMMER, cut + 1) ? "" : key.slice(cut + 1, cut + 3);
}

/** A whole title, given as its folded words. */
export const titleKey = (words: string[]): string => TITLE + toBinary(words.join(" ")).slice(0, MAX_TITLE_LENGTH);

/** A term where it is written all in capitals. */
export const capitalsKey = (term: string): string => CAPITALS + toBinary(term);

const hashOfStem = memo(20_000, (folded) => crc32(stem(folded)));

/** The same for short texts that say the same: in any order, with any endings, with or without their stop words. */
export function topicKey(units: Unit[]): string {
  if (units.length === 0) return "";
  const hasOthers = units.some(({ folded }) => !isStopWord(folded));
  let sum = 0;
  for (const { folded } of units) if (!hasOthers || !isStopWord(folded)) sum = (sum + hashOfStem(folded)) | 0;
  return TOPIC + String.fromCharCode(sum >>> 24, (sum >> 16) & 255, (sum >> 8) & 255, sum & 255);
}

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
