/** Past this, the rest of one text is left out. Memory that no text has reached costs nothing. */
const MOST_CHARACTERS = 2 ** 23;
/** A reader may look this far past the end, and finds zeros. */
const LOOKAHEAD = 4;

const bytes = Buffer.allocUnsafeSlow(2 * (MOST_CHARACTERS + LOOKAHEAD));

/** The text that was last loaded. V8 has a dozen kinds of string, and asks which it has at every character. */
export const characters = new Uint16Array(bytes.buffer);

/** Returns how many characters. */
export function loadCharacters(text: string): number {
  const length = bytes.write(text, 0, 2 * MOST_CHARACTERS, "utf16le") >> 1;
  for (let at = length; at < length + LOOKAHEAD; at++) characters[at] = 0;
  return length;
}
