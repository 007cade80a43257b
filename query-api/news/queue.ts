import { getDomain } from "tldts";
import { HISTORY_MS, type Story } from "../../schemas/records/news.js";
import { originOf } from "../../web/url.js";
import { countBefore, Shelf, type Shelved } from "./shelf.js";

/** Removing stories one by one from a full queue would move every long list each time. */
const REMOVED_AT_ONCE = 0.01;

export interface Queued extends Shelved, Pick<Story, "title" | "summary" | "source"> {
  readonly shelf: Shelf<Queued>;
  readonly listing?: Story;
  readonly page?: Story;
}

/**
 * The real-time queue: the newest stories of the last week. What it holds depends on which records it was given, and
 * not on how often, so every thread and node agrees. Restricted stories are kept apart, and so move no public figure.
 */
export class StoryQueue {
  private readonly open = new Shelf<Queued>();
  private readonly restricted = new Shelf<Queued>();
  /** Remembered so that an edit in the feed does not bring one back. */
  private readonly withdrawn = new Shelf<Queued>();
  private readonly byUrl = new Map<string, Queued>();

  constructor(private readonly size: number) {}

  shelvesFor(privileged: boolean): Shelf<Queued>[] {
    return privileged ? [this.open, this.restricted] : [this.open];
  }

  find(url: string, privileged: boolean): Queued | undefined {
    const story = this.byUrl.get(url);
    return story?.shelf === this.open || (privileged && story?.shelf === this.restricted) ? story : undefined;
  }

  add(stories: readonly Story[], now: number): void {
    for (const story of stories) this.merge(story);
    for (const shelf of [this.open, this.restricted, this.withdrawn]) {
      const over = shelf.stories.length - this.size;
      const excess = over > 0 ? over + Math.floor(this.size * REMOVED_AT_ONCE) : 0;
      const count = Math.max(excess, countBefore(shelf.stories, now - HISTORY_MS));
      if (count > 0) for (const { url } of shelf.removeOldest(count)) this.byUrl.delete(url);
    }
  }

  private merge(story: Story): void {
    const before = this.byUrl.get(story.url);
    const part = story.state === "listed" ? "listing" : "page";
    if (before ? story.version < (before[part]?.version ?? 0) : story.state === "withdrawn") return;
    before?.shelf.remove(before);
    const queued = this.combine(story, { listing: before?.listing, page: before?.page, [part]: story });
    queued.shelf.add(queued);
    this.byUrl.set(story.url, queued);
  }

  private combine(latest: Story, { listing, page }: Pick<Queued, "listing" | "page">): Queued {
    const { url, title, publishedAt } = page ?? latest;
    const { source } = listing ?? latest;
    const isRestricted = listing?.restricted || page?.restricted;
    const shelf = page?.state === "withdrawn" ? this.withdrawn : isRestricted ? this.restricted : this.open;
    // A feed's summary says what a story is about more surely than a page's first lines do.
    const told = (listing?.summary || !page?.words.length ? listing : page) ?? latest;
    const words = shelf.wordsFor(shelf === this.withdrawn ? [] : told.words);
    // Each word is then in memory once, however many stories have it.
    if (words.length > 0) told.words = words.map(({ text }) => text);
    if (page && page !== told) Object.assign(page, { words: [], summary: "" });
    const voice = `${source} ${getDomain(url, { allowPrivateDomains: true }) ?? originOf(url)}`;
    const { summary } = told;
    return { url, title: title || told.title, summary, source, publishedAt, voice, words, shelf, listing, page };
  }
}
