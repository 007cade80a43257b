import { LRUCache } from "lru-cache";
import { burstStrength } from "./surprise.js";

const MINUTE = 60_000;
/** Two counts that fade at different speeds: their difference is the past. */
const FADE_MS = { recent: 15 * MINUTE, all: 24 * 60 * MINUTE };
const REPEAT_MS = 60 * MINUTE;
const NEVER_SEEN = 0.5;

interface Counts {
  at: number;
  recent: number;
  all: number;
}

const NONE: Counts = { at: 0, recent: 0, all: 0 };

const fadedTo = ({ at, recent, all }: Counts, now: number): Counts => ({
  at: Math.max(at, now),
  recent: recent * Math.exp(Math.min(0, at - now) / FADE_MS.recent),
  all: all * Math.exp(Math.min(0, at - now) / FADE_MS.all),
});

/** What a fading count comes to after one event a millisecond for this long. */
const reach = (fadeMs: number, spanMs: number) => fadeMs * (1 - Math.exp(-spanMs / fadeMs));

/** Counts how many different clients search for each topic, lately and as a rule. */
export class SearchBursts {
  private readonly topics = new LRUCache<string, Counts>({ max: 20_000 });
  private readonly countedAt = new LRUCache<string, number>({ max: 100_000 });
  /** No topic's recent count is higher. */
  private busiest: Counts = NONE;
  private watchingSince = Number.POSITIVE_INFINITY;

  add(topic: string, client: number, at: number): void {
    const key = `${client} ${topic}`;
    if (at - (this.countedAt.get(key) ?? Number.NEGATIVE_INFINITY) < REPEAT_MS) return;
    this.countedAt.set(key, at);
    this.count(topic, { at, recent: 1, all: 1 }, at);
  }

  /** Searches from before this process began, which count as the past only. */
  addPast(topic: string, searches: number, since: number, now: number): void {
    const spanMs = Math.max(1, now - since);
    this.count(topic, { at: now, recent: 0, all: (searches * reach(FADE_MS.all, spanMs)) / spanMs }, since);
  }

  mayBurst(now: number): boolean {
    return burstStrength(fadedTo(this.busiest, now).recent, 0, NEVER_SEEN) > 0;
  }

  burstOf(topic: string, now: number): { strength: number; clients: number } {
    const counts = this.topics.peek(topic);
    if (!counts) return { strength: 0, clients: 0 };
    const { recent, all } = fadedTo(counts, now);
    const spanMs = Math.max(REPEAT_MS, now - this.watchingSince);
    const recentMs = reach(FADE_MS.recent, spanMs);
    const usual = ((all - recent) * recentMs) / (reach(FADE_MS.all, spanMs) - recentMs);
    return { strength: burstStrength(recent, usual, NEVER_SEEN), clients: recent };
  }

  private count(topic: string, more: Counts, since: number): void {
    this.watchingSince = Math.min(this.watchingSince, since);
    const { at, recent, all } = fadedTo(this.topics.get(topic) ?? NONE, more.at);
    const counts = { at, recent: recent + more.recent, all: all + more.all };
    this.topics.set(topic, counts);
    const busiest = fadedTo(this.busiest, at);
    this.busiest = { ...busiest, recent: Math.max(busiest.recent, counts.recent) };
  }
}
