// A made-up week of news and searches, replayed through the real queue and burst counters on a clock of its own.
import { Newsroom } from "../../query-api/news/newsroom.js";
import { topicOf } from "../../query-api/news/topic.js";
import type { SearchMade } from "../../schemas/records/control.js";
import type { Story } from "../../schemas/records/news.js";
import { NewsSettings } from "../../schemas/settings/news.js";
import { storyOf } from "../../streams/news/story.js";
import { seeded, wordOf, wordsOf, zipf } from "./seeded.js";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const START = Date.UTC(2026, 2, 2);
const WEEK = 7 * DAY;
const [SOURCES, TOPICS, BURSTS, LOUD_RUNS] = [30, 400, 200, 30];
const LONGEST_POLL_DELAY_MS = 5 * MINUTE;
const CLEAR = 0.5;

interface Planted {
  query: string;
  from: number;
  to: number;
  /** The most that its QDF came to, and when it was first above 0. */
  peak: number;
  caughtAt?: number;
}

interface Arrival {
  at: number;
  stories?: Story[];
  searches?: SearchMade[];
}

/** Every third topic has two words. None of them is among the words that fill a story out. */
const topicAt = (rank: number) => `e${wordOf(rank)}${rank % 3 === 2 ? ` y${wordOf(rank % 50)}` : ""}`;
/** Four times as busy in the afternoon as at night. */
const busyness = (at: number) => 1 - 0.6 * Math.cos((2 * Math.PI * (at - 3 * HOUR)) / DAY);

function createWeek(seed: number, storiesADay: number) {
  const random = seeded(seed);
  const between = (low: number, high: number) => low + random() * (high - low);
  const gapAt = (at: number, aDay: number) => (-Math.log(1 - random()) * DAY) / aDay / busyness(at);
  const arrivals: Arrival[] = [];
  const publish = (topic: string, publishedAt: number, source: number) => {
    const site = `https://source${source}.example/`;
    const story = storyOf({
      ...{ url: site + arrivals.length, state: "listed", version: 1, source: site, wasNews: true, restricted: false },
      ...{ title: `${topic} ${wordsOf(random, 5)}`, summary: wordsOf(random, 20), publishedAt },
    });
    arrivals.push({ at: publishedAt + between(0, LONGEST_POLL_DELAY_MS), stories: [story] });
  };

  // Each topic's rate wanders from day to day, by up to a third either way.
  const moods = Array.from({ length: 7 * TOPICS }, () => between(0.5, 1));
  const steady = new Array<number>(TOPICS).fill(0);
  for (let at = START; at < START + WEEK; at += gapAt(at, storiesADay / 0.75)) {
    const rank = zipf(random, TOPICS);
    if (random() > moods[Math.floor((at - START) / DAY) * TOPICS + rank]) continue;
    steady[rank]++;
    publish(topicAt(rank), at, zipf(random, SOURCES));
  }
  for (let at = START; at < START + WEEK; at += gapAt(at, 5 * storiesADay)) {
    const search = { at, query: topicAt(zipf(random, TOPICS)), client: zipf(random, 20_000, 50) };
    arrivals.push({ at, searches: [{ ...search, total: 1, tookMs: 1, privileged: false }] });
  }

  // Half of the bursts are on a steady topic, and bring at least three times its usual stories for three hours.
  const ranks = Array.from({ length: TOPICS }, (_, rank) => ({ rank, order: random() })).sort(
    (a, b) => a.order - b.order,
  );
  const plant = (rank: number, sources: number): Planted => {
    const from = START + between(DAY / 2, WEEK - DAY / 2);
    const spanMs = between(10 * MINUTE, 3 * HOUR);
    const count = Math.max(sources, 4 * 8 ** random(), (3 * (steady[rank] ?? 0) * 3 * HOUR) / WEEK);
    const first = Math.floor(between(0, SOURCES));
    for (let at = 0; at < count; at++) {
      publish(topicAt(rank), from + (at && spanMs * random() ** 2), (first + (at % sources)) % SOURCES);
    }
    return { query: topicAt(rank), from, to: from + spanMs + LONGEST_POLL_DELAY_MS, peak: 0 };
  };
  const rankAt = (at: number) => (at % 2 ? TOPICS + at : ranks[at].rank);
  const bursts = Array.from({ length: BURSTS }, (_, at) => plant(rankAt(at), Math.floor(between(3, 11))));
  const loudRuns = Array.from({ length: LOUD_RUNS }, (_, at) => plant(rankAt(BURSTS + at), 1));
  return { arrivals: arrivals.sort((a, b) => b.at - a.at), bursts, loudRuns };
}

/** A burst is caught if its QDF rises above 0 while it lasts. A quiet query is disturbed if its QDF is above 0 at all. */
export function replayWeek(seed: number, storiesADay: number) {
  const { arrivals, bursts, loudRuns } = createWeek(seed, storiesADay);
  const stories = arrivals.filter((arrival) => arrival.stories).length;
  const planted = [...bursts, ...loudRuns];
  const queries = [...Array(TOPICS).keys()].map(topicAt);
  let now = START;
  const newsroom = new Newsroom(NewsSettings.parse({}), () => now);
  const qdfOf = (query: string) => newsroom.qdfOf(topicOf(query), false).value;
  let [asked, disturbed, lingering] = [0, 0, 0];
  for (; now < START + WEEK; now += MINUTE) {
    while ((arrivals.at(-1)?.at ?? now + 1) <= now) newsroom.hear(arrivals.pop() as Arrival);
    for (const burst of planted) {
      if (now >= burst.to + DAY && now < burst.to + DAY + MINUTE && qdfOf(burst.query) > 0) lingering++;
      if (now < burst.from || now > burst.to + MINUTE) continue;
      burst.peak = Math.max(burst.peak, qdfOf(burst.query));
      if (burst.peak > 0) burst.caughtAt ??= now;
    }
    if (now % HOUR !== 0) continue;
    const stirred = new Set(planted.filter(({ from, to }) => now >= from && now < to + DAY).map(({ query }) => query));
    for (const query of queries.filter((each) => !stirred.has(each))) {
      asked++;
      if (qdfOf(query) > 0) disturbed++;
    }
  }
  const share = (some: Planted[], least: number) => some.filter(({ peak }) => peak >= least).length / some.length;
  return {
    stories,
    caught: share(bursts, Number.MIN_VALUE),
    clear: share(bursts, CLEAR),
    minutesToCatch: bursts.flatMap(({ from, caughtAt }) => (caughtAt ? (caughtAt - from) / MINUTE : [])),
    disturbed: disturbed / asked,
    loudAndClear: share(loudRuns, CLEAR),
    lingering: lingering / planted.length,
  };
}
