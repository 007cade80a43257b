import { memo } from "../../text/analysis/memo.js";
import { topicWordsOf } from "../../text/topic-words.js";
import type { Queued } from "./queue.js";

const SHARED_WORDS = 0.7;
/** A shorter headline, such as "Morning briefing", is used for different stories. */
const TELLING_TITLE = /(?:\S+\s+){3}\S/;

const wordsInTitle = memo(1000, topicWordsOf);
const hasTitleWithin = (a: Queued, b: Queued) =>
  wordsInTitle(a.title).every((word) => wordsInTitle(b.title).includes(word));

function isCopy(a: Queued, b: Queued, wordsOfB: ReadonlySet<unknown>): boolean {
  if (a.title === b.title && a.voice !== b.voice && TELLING_TITLE.test(a.title)) return true;
  let shared = 0;
  for (const word of a.words) if (wordsOfB.has(word)) shared++;
  if (shared === 0 || shared < SHARED_WORDS * (a.words.length + b.words.length - shared)) return false;
  // One source's stories often share a template, and then the headline is all that tells them apart.
  return a.voice !== b.voice || hasTitleWithin(a, b) || hasTitleWithin(b, a);
}

export interface Folded<Item> {
  item: Item;
  copies: { url: string; title: string }[];
}

/** Folds each story into the first one before it that says nearly the same, until there are `enough` that do not. */
export function foldCopies<Item>(
  items: Iterable<Item>,
  storyOf: (item: Item) => Queued | undefined,
  enough = Number.POSITIVE_INFINITY,
): Folded<Item>[] {
  const kept: (Folded<Item> & { story?: Queued })[] = [];
  for (const item of items) {
    const story = storyOf(item);
    const words = new Set(story?.words);
    const original = story && kept.find((other) => other.story && isCopy(other.story, story, words));
    if (original) original.copies.push({ url: story.url, title: story.title });
    else if (kept.length === enough) break;
    else kept.push({ item, story, copies: [] });
  }
  return kept;
}
