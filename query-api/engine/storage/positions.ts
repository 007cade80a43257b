import { POSITION_SHIFT } from "../../../schemas/records/tokens.js";
import type { ByteReader } from "./bytes.js";

/** An occurrence as it is read has one more flag than a record's, for a form other than the one that was typed. */
export const OTHER_FORM = 1 << POSITION_SHIFT;
export const READ_SHIFT = POSITION_SHIFT + 1;

/**
 * Reads a term's occurrences as its page's record had them. Fills `into` from `start` up to `limit` at the most, and
 * returns where they end.
 */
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
