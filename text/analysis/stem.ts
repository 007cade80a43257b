import { createRequire } from "node:module";
import { stem as stemEnglish } from "porter2";
import { fold } from "./fold.js";
import { respell } from "./respell.js";

const LATIN = /^[a-z]{3,30}$/;

/** For each language that has a stemmer: its name in Snowball, and the words that it can work on. */
const ALGORITHMS: Record<string, [name: string, words: RegExp]> = {
  ar: ["arabic", /^\p{sc=Arabic}{3,30}$/u],
  da: ["danish", LATIN],
  de: ["german", LATIN],
  en: ["english", LATIN],
  es: ["spanish", LATIN],
  fi: ["finnish", LATIN],
  fr: ["french", LATIN],
  ga: ["irish", LATIN],
  hu: ["hungarian", LATIN],
  hy: ["armenian", /^\p{sc=Armenian}{3,30}$/u],
  id: ["indonesian", LATIN],
  it: ["italian", LATIN],
  lt: ["lithuanian", LATIN],
  nl: ["dutch", LATIN],
  no: ["norwegian", LATIN],
  pt: ["portuguese", LATIN],
  ro: ["romanian", LATIN],
  ru: ["russian", /^\p{sc=Cyrillic}{3,30}$/u],
  sv: ["swedish", LATIN],
  ta: ["tamil", /^\p{sc=Tamil}{3,30}$/u],
  tr: ["turkish", LATIN],
};
/** The serving index names a stemmer by its place here. */
export const STEMMERS = ["", ...Object.keys(ALGORITHMS)];
const OTHER_SCRIPTS = Object.keys(ALGORITHMS).filter((language) => ALGORITHMS[language][1] !== LATIN);
const stemmers = new Map<string, (word: string) => string>([["en", stemEnglish]]);
const load = createRequire(import.meta.url);

/** The language whose stemmer a page's Latin words get. English stands in where there is none. */
export function latinStemmerOf(language: string): string {
  const code = language === "nb" || language === "nn" ? "no" : language;
  return ALGORITHMS[code]?.[1] === LATIN ? code : "en";
}

/** The language whose stemmer a folded word gets on a page in `language`, or "" for a word that is never stemmed. */
export function stemmerFor(word: string, language: string): string {
  if (LATIN.test(word)) return latinStemmerOf(language);
  if (word < "\u0400") return "";
  return OTHER_SCRIPTS.find((code) => ALGORITHMS[code][1].test(word)) ?? "";
}

/** The stem of a folded word, by the stemmer that `stemmerFor` names. */
export function stemWith(code: string, word: string): string {
  if (!code) return word;
  if (!stemmers.has(code)) stemmers.set(code, load(`@orama/stemmers/${ALGORITHMS[code][0]}`).stemmer);
  return fold(stemmers.get(code)?.(respell(code, word)) || word);
}

/** The stem of a folded word, as a page in `language` has it. */
export const stem = (word: string, language = "en"): string => stemWith(stemmerFor(word, language), word);
