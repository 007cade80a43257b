/** Accents, and the vowel points that Hebrew and Arabic, and the dot that Hindi, mostly leave out. Other scripts' marks are letters. */
const ACCENTS = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]|\u0640|\u0670|\u093c/g;
const DIGITS = /[\u0660-\u0669\u06f0-\u06f9\u0966-\u096f\u09e6-\u09ef]/g;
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
  // Arabic and Persian keyboards give these for the same letters.
  ى: "ي",
  ی: "ي",
  ک: "ك",
};
const SPECIAL_LETTERS = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");

/** Zero ends in hexadecimal 0 in the Arabic scripts, and in 6 in the Indian ones. */
const plainDigit = (digit: string): string => String((digit.charCodeAt(0) - (digit < "\u0900" ? 0 : 6)) % 16);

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
      .replace(DIGITS, plainDigit)
      .normalize("NFC")
  );
}
