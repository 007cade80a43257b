// Soft hyphens and joiners are invisible inside a word, so dropping them keeps the word whole.
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to remove
const INVISIBLE = /[\0-\x08\x0e-\x1f\x7f\xad\u2060\ufeff]/g;
const LOOSE_SPACE = /\s{2,}|[^\S ]/g;
/** Most text has nothing to mend, and one look for any of these is quicker than the replacements. */
const SUSPECT = /[^ -~\xa1-\xac\xae-\u167f\u2010-\u2027\u3001-\ud7ff]| {2}/;

/** Text on one line, cut to a length, with no control character and no lone surrogate. */
export function tidy(text: string, maxLength = Number.POSITIVE_INFINITY): string {
  if (text.length <= maxLength && !SUSPECT.test(text)) return text.trim();
  const line = text.replace(INVISIBLE, "").replace(LOOSE_SPACE, " ").trim();
  if (line.length <= maxLength) return line.toWellFormed();
  const splitsPair = (line.codePointAt(maxLength - 1) ?? 0) > 0xffff;
  return line
    .slice(0, splitsPair ? maxLength - 1 : maxLength)
    .trimEnd()
    .toWellFormed();
}

/** A set written as words with spaces between them. */
export const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));
