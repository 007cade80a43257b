import lists from "stopword";
import { fold } from "./fold.js";

/** Words of grammar only. The library's English list also has verbs that people search for, such as "get" and "make". */
const ENGLISH = `a about above after again all also am an and any anyone are as at be because been before being below
between both but by can could d did do does doing don during each for from further had has have having he her here hers
him his how i if in into is it its itself just ll m many may me might more most much must my no nor not of off on once
only or other our ours out over own re s same shall she should so some such t than that the their theirs them then there
these they this those through to too under until up upon us ve very was we were what when where whether which while who
whom whose why will with would you your yours`;

const LIBRARY_NAMES = {
  ar: "ara",
  da: "dan",
  de: "deu",
  es: "spa",
  fi: "fin",
  fr: "fra",
  it: "ita",
  nl: "nld",
  no: "nob",
  pl: "pol",
  pt: "por",
  ru: "rus",
  sv: "swe",
  tr: "tur",
};

const english: ReadonlySet<string> = new Set(ENGLISH.split(/\s/));
const byLanguage = new Map<string, ReadonlySet<string>>([
  ["en", english],
  ...Object.entries(LIBRARY_NAMES).map(([code, name]) => [code, new Set(lists[name].map(fold))] as const),
]);

const inAnyLanguage = new Set([...byLanguage.values()].flatMap((words) => [...words]));

/** Whether a folded word is a stop word in a language. */
export const isStopWord = (word: string, language = "en"): boolean => (byLanguage.get(language) ?? english).has(word);

/**
 * Which of `languages` a query's stop words are in. One word proves nothing ("die", "war" and "son" are English too),
 * so another language must explain at least two, and more than English does.
 */
export function languageOfStopWords(words: string[], languages: Iterable<string> = byLanguage.keys()): string {
  if (words.length < 3) return "en";
  const likely = words.filter((word) => inAnyLanguage.has(word));
  if (likely.length < 2) return "en";
  const count = (language: string) => likely.filter((word) => isStopWord(word, language)).length;
  let best = { language: "en", found: Math.max(1, count("en")) };
  for (const language of languages) {
    const found = count(language);
    if (found > best.found) best = { language, found };
  }
  return best.language;
}
