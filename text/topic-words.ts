import { memo } from "./analysis/memo.js";
import { stem } from "./analysis/stem.js";
import { isStopWord, languageOfStopWords } from "./analysis/stop-words.js";
import { wordsOf } from "./analysis/words.js";

/** A query seldom shows its language, so every text gets the same stemmer. */
export const topicWordOf = memo(20_000, (word) => stem(word));

/** The words that tell what a text is about, each once, in the form by which stories and queries are compared. */
export function topicWordsOf(text: string): string[] {
  const words = wordsOf(text);
  const language = languageOfStopWords(words);
  return [...new Set(words.filter((word) => !isStopWord(word, language)).map(topicWordOf))];
}
