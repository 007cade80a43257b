import snowball from "snowball-stemmers";

const LATIN = /^[a-z]{3,30}$/;

/** For each language that has a stemmer: its name in Snowball, and the words that it can work on. */
const ALGORITHMS: Record<string, [name: string, words: RegExp]> = {
  ar: ["arabic", /^\p{sc=Arabic}{3,30}$/u],
  ca: ["catalan", LATIN],
  cs: ["czech", LATIN],
  da: ["danish", LATIN],
  de: ["german", LATIN],
  en: ["english", LATIN],
  es: ["spanish", LATIN],
  eu: ["basque", LATIN],
  fi: ["finnish", LATIN],
  fr: ["french", LATIN],
  ga: ["irish", LATIN],
  hu: ["hungarian", LATIN],
  hy: ["armenian", /^\p{sc=Armenian}{3,30}$/u],
  it: ["italian", LATIN],
  nl: ["dutch", LATIN],
  no: ["norwegian", LATIN],
  pt: ["portuguese", LATIN],
  ro: ["romanian", LATIN],
  ru: ["russian", /^\p{sc=Cyrillic}{3,30}$/u],
  sl: ["slovene", LATIN],
  sv: ["swedish", LATIN],
  ta: ["tamil", /^\p{sc=Tamil}{3,30}$/u],
  tr: ["turkish", LATIN],
};
const OTHER_SCRIPTS = Object.keys(ALGORITHMS).filter((language) => ALGORITHMS[language][1] !== LATIN);
const stemmers = new Map<string, { stem(word: string): string }>();

/** The language whose stemmer a page's Latin words get. English stands in where there is none. */
export function latinStemmerOf(language: string): string {
  const code = language === "nb" || language === "nn" ? "no" : language;
  return ALGORITHMS[code]?.[1] === LATIN ? code : "en";
}

/** The language whose stemmer a folded word gets on a page in `language`, or "" for a word that is never stemmed. */
export function stemmerFor(word: string, language: string): string {
  if (LATIN.test(word)) return latinStemmerOf(language);
  return OTHER_SCRIPTS.find((code) => ALGORITHMS[code][1].test(word)) ?? "";
}

/** The stem of a folded word, as a page in `language` has it. */
export function stem(word: string, language = "en"): string {
  const code = stemmerFor(word, language);
  if (!code) return word;
  let stemmer = stemmers.get(code);
  if (!stemmer) {
    stemmer = snowball.newStemmer(ALGORITHMS[code][0]);
    stemmers.set(code, stemmer);
  }
  return stemmer.stem(word) || word;
}
