/** The words by which a query asks for something recent, as a pattern. "Breaking changes" are no news. */
export const ASKING_WORDS =
  /latest|newest|recent(?:ly)?|today(?:['’]s)?|tonight|yesterday|news|breaking(?!\s+change)|right now|this (?:morning|week)|aktuell(?:e[nrs]?)?|neueste[nrs]?|heute|nachrichten|actualités?|aujourd['’]hui|noticias|hoy/
    .source;

const ONE_WORD = new RegExp(`^(?:${ASKING_WORDS})$`, "iu");

export const asksForNews = (word: string): boolean => ONE_WORD.test(word);
