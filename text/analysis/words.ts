import { fold } from "./fold.js";
import { forEachToken } from "./tokens.js";

/**
 * The words of a text in order, with case, accents and width folded, and not stemmed. Scripts that use no spaces give
 * overlapping pairs of characters.
 */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  let coveredTo = 0;
  forEachToken(text.normalize(), (token, _start, end) => {
    if (token.unspaced && token.joined) words.push(token.joined);
    else if (end > coveredTo) for (const { term } of token.words) words.push(fold(term));
    coveredTo = end;
  });
  return words;
}
