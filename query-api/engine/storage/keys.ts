import { crc32 } from "node:zlib";
import { isAscii } from "../../../text/analysis/fold.js";
import { memo } from "../../../text/analysis/memo.js";
import { STEMMERS, stem, stemmerFor, stemWith } from "../../../text/analysis/stem.js";
import { isStopWord } from "../../../text/analysis/stop-words.js";
import type { Unit } from "../../../text/analysis/words.js";

// A key holds one UTF-8 byte in each character, so keys sort the same as strings and on disk.
// A term's key is its stem, its stemmer, and how it differs from the stem: all forms of a word lie side by side and
// share one list of postings. Keys of other kinds start with a byte that no term has, and have a list each.

const SEPARATOR = "\x01";
const TITLE = "\x02";
const ADDRESS = "\x03";
const TOPIC = "\x04";
const CAPITALS = "\x05";
const [SEPARATOR_BYTE, LAST_KIND_BYTE] = [SEPARATOR.charCodeAt(0), CAPITALS.charCodeAt(0)];
const MAX_TITLE_LENGTH = 100;

export const toBinary = (text: string): string => (isAscii(text) ? text : Buffer.from(text).toString("latin1"));
export const fromBinary = (key: string): string => (isAscii(key) ? key : Buffer.from(key, "latin1").toString());

export const stemPrefix = (root: string): string => toBinary(root) + SEPARATOR;

export function termKey(term: string, folded: string, language: string): string {
  const stemmer = stemmerFor(folded, language);
  const root = stemWith(stemmer, folded);
  const from = toBinary(root);
  const list = from + SEPARATOR + String.fromCharCode(STEMMERS.indexOf(stemmer));
  if (term === root) return list;
  const to = toBinary(term);
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) shared++;
  return list + String.fromCharCode(shared) + to.slice(shared);
}

export function termOfKey(key: string): string {
  const cut = key.indexOf(SEPARATOR);
  return fromBinary(
    key.length > cut + 2 ? key.slice(0, key.charCodeAt(cut + 2)) + key.slice(cut + 3) : key.slice(0, cut),
  );
}

export const stemmerOfKey = (key: string): string => STEMMERS[key.charCodeAt(key.indexOf(SEPARATOR) + 1)];

/** Whether a key is another form of the same stem, by the same stemmer, as the one that starts at `first` in `others`. */
export function sharesList(key: Uint8Array, start: number, others: Uint8Array, first: number): boolean {
  if (key[start] > SEPARATOR_BYTE && key[start] <= LAST_KIND_BYTE) return false;
  for (let at = 0; key[start + at] === others[first + at]; at++) {
    if (key[start + at] === SEPARATOR_BYTE) return key[start + at + 1] === others[first + at + 1];
  }
  return false;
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
