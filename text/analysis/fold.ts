/** Accents, and the vowel points that Hebrew and Arabic mostly leave out. Other scripts' marks are letters. */
const ACCENTS = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]|\u0640|\u0670/g;
const PLAIN_LETTERS: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ð: "d",
  þ: "th",
  ħ: "h",
  ı: "i",
  ς: "σ",
};
const SPECIAL_LETTERS = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");

export const isAscii = (text: string): boolean => !/[\u0080-\uffff]/.test(text);

/** A term as it is compared: without accents and ligatures. */
export function fold(term: string): string {
  if (isAscii(term)) return term;
  return (
    term
      .normalize("NFD")
      // The short i is a letter of its own, and Russian endings depend on it.
      .replaceAll("и\u0306", "й")
      .replace(ACCENTS, "")
      .replace(SPECIAL_LETTERS, (letter) => PLAIN_LETTERS[letter])
      .normalize("NFC")
  );
}
