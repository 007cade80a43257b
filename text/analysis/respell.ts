const BACK_VOWELS = /[aou][^e]*$/;
const FRONT_WORD = /^[^a]*e[^a]*$/;

/** Snowball's rules expect a language's own spelling, and a folded word has lost its accents. These put back what they need. */
const RESPELLINGS: Record<string, ((word: string) => string) | undefined> = {
  // "And" before "the", though not in "parents", and the Persian plural.
  ar: (word) => word.replace(/^[وف](?=ال(?!د(?:ين|ان|ت))...)|(?<=...)هاي{1,2}$/g, ""),
  de: (word) => word.replace(/(?<=[ao]|(?<![aeq])u)e/g, ""),
  es: (word) => word.replace(/cion$/, "ción").replace(/logia(?=s?$)/, "logía"),
  fr: (word) => word.replace(/ee(?=s?$)/, "ée").replace(/iere(?=s?$|ment$)/, "ière"),
  pt: (word) => word.replace(/(c?)(?:aos?|oes|aes)$/, (_, c) => (c ? "ções" : "ões")),
  // An ending's vowels go with those before it.
  tr: (word) =>
    FRONT_WORD.test(word)
      ? word.replaceAll("o", "ö").replaceAll("u", "ü")
      : word.replace(BACK_VOWELS, (run) => run.replaceAll("i", "ı")),
};

export const respell = (language: string, folded: string): string => RESPELLINGS[language]?.(folded) ?? folded;
