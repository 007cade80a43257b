import { characters } from "./characters.js";
import { hashOf } from "./term-table.js";

const MAX_TERM_LENGTH = 80;
const MAX_TERM_BYTES = 3 * MAX_TERM_LENGTH;
const LEFT_OUT = /[-'’]|\p{Default_Ignorable_Code_Point}/gu;

const plainly = (written: string) => written.replace(LEFT_OUT, "").normalize("NFKC").toLowerCase().replaceAll(" ", "");

/** For each character met so far: the UTF-8 bytes that it has in a term, the lowest first, or one of these. */
const spellings = new Int32Array(0x10000);
const [UNKNOWN, NOTHING, DEPENDS] = [0, -1, -2];

function learn(code: number): number {
  const character = String.fromCharCode(code);
  const bytes = Buffer.from(plainly(character));
  // Half a pair, a sound mark that joins the kana before it, and a sigma, which has a form for the end of a word.
  if (bytes.length > 3 || /[\ud800-\udfff\uff9e\uff9fΣ]/.test(character)) spellings[code] = DEPENDS;
  else spellings[code] = bytes.length === 0 ? NOTHING : bytes.readUIntLE(0, bytes.length);
  return spellings[code];
}

/** Where `spell` leaves its term, until the next call. */
export const spelled = Buffer.alloc(MAX_TERM_BYTES);

/** Writes a span of the loaded text as it is stored: in lower case and of the usual width, with its accents. Returns how many bytes. */
export function spell(start: number, end: number): number {
  const last = Math.min(end, start + MAX_TERM_LENGTH);
  let length = 0;
  for (let at = start; at < last; at++) {
    const code = characters[at];
    let bytes = spellings[code];
    if (bytes === UNKNOWN) bytes = learn(code);
    if (bytes === DEPENDS) return spelled.write(plainly(String.fromCharCode(...characters.subarray(start, last))));
    for (; bytes > 0; bytes >>= 8) spelled[length++] = bytes;
  }
  return length;
}

export const termAt = (start: number, end: number): string => spelled.toString("utf8", 0, spell(start, end));

// These two agree, within one process.
export const hashOfSpan = (start: number, end: number): number => hashOf(spelled, 0, spell(start, end));
export const hashOfTerm = (term: string): number => hashOf(spelled, 0, spelled.write(term));
