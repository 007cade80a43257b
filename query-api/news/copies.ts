import { memo } from "../../text/analysis/memo.js";
import { wordsOf } from "../../text/analysis/words.js";
import { topicWordsOf } from "../../text/topic-words.js";
import type { Queued } from "./queue.js";

const SHARED_WORDS = 0.7;
/** A shorter headline, such as "Morning briefing", is used for different stories. */
const TELLING_TITLE = /(?:\S+\s+){3}\S/;
const DENIAL = /^(?:not?|never|cannot|t|nicht|keine?|pas|non|nao|niet|не)$/;

const wordsInTitle = memo(1000, topicWordsOf);
const hasTitleWithin = (a: Queued, b: Queued) =>
  wordsInTitle(a.title).every((word) => wordsInTitle(b.title).includes(word));

const crucialIn = memo(1000, (title) => {
  const words = wordsOf(title);
  const numbers = words.flatMap((word) => (/\d/.test(word) ? `<${word}>` : [])).join("");
  return { numbers, denies: words.some((word) => DENIAL.test(word)) };
});

/** Few words can make another story of it: "not", or the order of a version's numbers. */
function titlesAgree(a: Queued, b: Queued): boolean {
  const [one, other] = [crucialIn(a.title), crucialIn(b.title)];
  return one.denies === other.denies && (one.numbers.includes(other.numbers) || other.numbers.includes(one.numbers));
}

function isCopy(a: Queued, b: Queued, wordsOfB: ReadonlySet<unknown>): boolean {
  if (a.title === b.title && a.voice !== b.voice && TELLING_TITLE.test(a.title)) return true;
  let shared = 0;
  for (const word of a.words) if (wordsOfB.has(word)) shared++;
  if (shared === 0 || shared < SHARED_WORDS * (a.words.length + b.words.length - shared)) return false;
  if (!titlesAgree(a, b)) return false;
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
