/** What the burst detector needs of a story. */
export interface Shelved {
  readonly url: string;
  readonly publishedAt: number;
  /** Equal for stories that one source brought from one site. */
  readonly voice: string;
  readonly words: readonly Word[];
}

export interface Word {
  readonly text: string;
  /** Oldest first. */
  stories: Shelved[];
}

const isBefore = (a: Shelved, b: Shelved) =>
  a.publishedAt < b.publishedAt || (a.publishedAt === b.publishedAt && a.url < b.url);

/** It looks back from the end in growing steps, since nearly all that is sought is among the newest. */
function countWhile(stories: readonly Shelved[], holds: (story: Shelved) => boolean): number {
  let high = stories.length;
  let step = 1;
  for (; step <= high && !holds(stories[high - step]); step *= 4) high -= step;
  let low = Math.max(0, high - step + 1);
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(stories[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const countBefore = (stories: readonly Shelved[], time: number): number =>
  countWhile(stories, ({ publishedAt }) => publishedAt < time);

const placeOf = (stories: readonly Shelved[], story: Shelved) => countWhile(stories, (other) => isBefore(other, story));

function insert(stories: Shelved[], story: Shelved): void {
  const place = placeOf(stories, story);
  if (place === stories.length) stories.push(story);
  else stories.splice(place, 0, story);
}

/** Stories in order of publication, and the same for each of their words. */
export class Shelf<Story extends Shelved = Shelved> {
  readonly stories: Story[] = [];
  private readonly words = new Map<string, Word>();

  find(text: string): Word | undefined {
    return this.words.get(text);
  }

  /** The words for a story that is about to be added. */
  wordsFor(texts: readonly string[]): Word[] {
    return texts.map((text) => {
      let word = this.words.get(text);
      if (!word) {
        word = { text, stories: [] };
        this.words.set(text, word);
      }
      return word;
    });
  }

  add(story: Story): void {
    insert(this.stories, story);
    for (const word of story.words) {
      // Most words are in one story, and a push would make room for seventeen.
      if (word.stories.length === 0) word.stories = [story];
      else insert(word.stories, story);
    }
  }

  remove(story: Story): void {
    this.stories.splice(placeOf(this.stories, story), 1);
    for (const word of story.words) this.cut(word, placeOf(word.stories, story), 1);
  }

  removeOldest(count: number): Story[] {
    const removed = this.stories.splice(0, count);
    const counts = new Map<Word, number>();
    for (const { words } of removed) for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    for (const [word, count] of counts) this.cut(word, 0, count);
    return removed;
  }

  private cut(word: Word, at: number, count: number): void {
    word.stories.splice(at, count);
    if (word.stories.length === 0) this.words.delete(word.text);
  }
}
