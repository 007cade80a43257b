import { ASKING_WORDS } from "../../text/asking-words.js";
import { topicWordsOf } from "../../text/topic-words.js";
import { parseQuery, withPlainSigns } from "../engine/query/parse.js";

/** Such words count where they stand alone and outside quotes. */
const ASKING = new RegExp(String.raw`"[^"]*"?|(?<=^|\s)(${ASKING_WORDS})(?=$|[\s?!.,:])`, "giu");

/** What a query is about. */
export interface Topic {
  words: string[];
  /** Equal for queries with the same words, in any order. */
  key: string;
  /** The word by which it asks for something recent, or "". */
  asking: string;
  /** The query less such words, which a story would not have. */
  query: string;
}

function topicWordsIn(query: string): string[] {
  let text = "";
  for (const group of parseQuery(query).groups) for (const clause of group) text += ` ${clause.text}`;
  return topicWordsOf(text);
}

export function askingIn(q: string): { asking: string; rest: string } {
  let asking = "";
  const rest = withPlainSigns(q).replace(ASKING, (whole, word?: string) => {
    asking ||= word ?? "";
    return word ? "" : whole;
  });
  return { asking, rest };
}

export function topicOf(q: string): Topic {
  const { asking, rest } = askingIn(q);
  const words = topicWordsIn(rest);
  return { words, key: words.toSorted().join(" "), asking, query: words.length > 0 ? rest : q };
}
