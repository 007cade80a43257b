import { FLAGS_MASK, POSITION_SHIFT } from "../../../schemas/records/tokens.js";
import type { ByteReader, ByteWriter } from "./bytes.js";

/** An occurrence as it is read has one more flag than a record's, for a form other than the one that was typed. */
export const OTHER_FORM = 1 << POSITION_SHIFT;
export const READ_SHIFT = POSITION_SHIFT + 1;
export const MOST_BYTES_AN_OCCURRENCE = 5;

/** Each occurrence is how far it is from the one before it, and then its flags unless it is plain body text. */
export function writeOccurrences(into: ByteWriter, occurrences: readonly number[], start: number, end: number): void {
  for (let at = start, previous = 0; at < end; at++) {
    const position = occurrences[at] >> POSITION_SHIFT;
    const flags = occurrences[at] & FLAGS_MASK;
    into.number(2 * (position - previous) + (flags === 0 ? 0 : 1));
    if (flags !== 0) into.number(flags);
    previous = position;
  }
}

/** Fills `into` from `start` up to `limit` at the most, and returns where the occurrences end. */
export function readOccurrences(
  { buffer, at: first }: ByteReader,
  bytes: number,
  into: Int32Array,
  start: number,
  limit: number,
  tag: number,
): number {
  let written = start;
  // Whether a step has a second byte, and flags, is too hard for the processor to guess, so nothing branches on it.
  for (let at = first, end = at + bytes, position = 0; at < end && written < limit; ) {
    const low = buffer[at];
    const isLong = low >> 7;
    const high = buffer[at + 1] & -isLong;
    let step = (low & 127) | ((high & 127) << 7);
    at += 1 + isLong;
    if (high > 127) for (let shift = 14; buffer[at - 1] > 127; shift += 7) step |= (buffer[at++] & 127) << shift;
    const hasFlags = step & 1;
    position = (position + (step >> 1)) | 0;
    into[written++] = (position << READ_SHIFT) | tag | (buffer[at] & -hasFlags);
    at += hasFlags;
  }
  return written;
}
