import { unitsOf, wordsOf } from "../../text/analysis/words.js";
import { topicWordOf } from "../../text/topic-words.js";
import type { Trend } from "../answers.js";
import { LONGEST_WINDOW_MS, newsBurst } from "./news-burst.js";
import type { Queued } from "./queue.js";
import { countBefore, type Shelf, type Word } from "./shelf.js";

const STORIES_READ = 500;
const WORDS_TRIED = 150;

/** Japanese writes its endings and particles in these. */
const GRAMMAR = /^\p{sc=Hiragana}/u;

/** The word as the newest story spells it, and not its stem. A pair of characters that starts no word has none. */
function spellingOf({ text, stories }: Word): string | undefined {
  const { title, summary } = stories[stories.length - 1] as Queued;
  const runs = `${title} ${summary}`.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const isIt = (spelling: string) => topicWordOf(wordsOf(spelling)[0] ?? "") === text;
  if (!unitsOf(text)[0]?.unspaced) return runs.find(isIt) ?? text;
  const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
  const words = runs.flatMap((run) => (run.includes(text) ? [...segmenter.segment(run)] : []));
  return words.map(({ segment }) => segment).find((word) => isIt(word) && !GRAMMAR.test(word));
}

/** The words that are bursting on a shelf, in no order. */
export function trendsOn(shelf: Shelf<Queued>, now: number): Trend[] {
  const { stories } = shelf;
  const first = Math.max(countBefore(stories, now - LONGEST_WINDOW_MS), stories.length - STORIES_READ);
  const counts = new Map<Word, number>();
  for (const { words } of stories.slice(first)) for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return [...counts]
    .filter(([{ text }, count]) => count > 1 && text.length > 1 && /\p{L}/u.test(text))
    .map(([word, count]) => ({ word, promise: count ** 2 / word.stories.length }))
    .sort((a, b) => b.promise - a.promise)
    .slice(0, WORDS_TRIED)
    .flatMap(({ word }) => {
      const { strength, stories, voices } = newsBurst(shelf, [word.text], now);
      const qdf = Math.round(strength * 1000) / 1000;
      const spelling = qdf > 0 && spellingOf(word);
      return spelling ? { word: spelling, qdf, stories, sources: voices } : [];
    });
}
