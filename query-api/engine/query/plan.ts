import type { Manner } from "../ranking/weights.js";
import type { List } from "./vocabulary.js";

/** Each word has one bit of a 32-bit mask, which also holds the topic's and must stay a small integer. */
export const MAX_WORDS = 29;
/** The bit of the whole query as a title or anchor, which adds to a page's score but makes no page match. */
export const TOPIC_BIT = 1 << MAX_WORDS;

/** Something whose postings add to a page's score. */
export interface PlannedWord {
  label: string;
  lists: List[];
  /** Of the terms that a snippet marks. */
  hashes: number[];
  /** How many visible pages of this index have it, at the least. */
  pages: number;
  /** Its rarity, less for a synonym. */
  weight: number;
  bit: number;
}

/** One thing that was asked for. A page meets it by having all the words of any one of the masks. */
export interface Need {
  label: string;
  masks: number[];
  weight: number;
  required: boolean;
}

/** Words that must stand in a row. */
export interface Phrase {
  words: List[][];
  leastLikeness: number;
  inTitle: boolean;
}

/** A word in the order of the query, for judging nearness. */
export interface Step {
  lists: List[];
  weight: number;
  /** 0 for a stop word. */
  bit: number;
  /** Its place among the query's words, stop words included. */
  place: number;
  isStopWord: boolean;
  capitals: boolean;
}

/** A query, looked up in one index. */
export interface Plan {
  /** In the order that they are merged: the topic, required words, and then the rarest first. */
  words: PlannedWord[];
  needs: Need[];
  /** A page must have one phrase of each of these. */
  phrases: Phrase[][];
  excludedWords: PlannedWord[];
  excludedPhrases: Phrase[];
  /** A phrase that is not required, but whose pages come first, and the mask of its words. */
  saying?: { phrase: Phrase; mask: number; label?: string };
  steps: Step[];
  manner: Manner;
  /** Each corrected word as it was typed, and what was searched for instead. */
  corrections: Map<string, string>;
}

/** The words as they were asked for, without their synonyms and other stand-ins. */
export function askedWords({ words, needs }: Plan): PlannedWord[] {
  const asked = needs.reduce((bits, { masks }) => bits | (masks[0] ?? 0), 0);
  return words.filter(({ bit }) => bit & asked);
}

export function meets({ masks }: Need, mask: number): boolean {
  for (const needed of masks) if ((mask & needed) === needed) return true;
  return false;
}
