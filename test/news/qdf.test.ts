import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { replayWeek } from "../../bench/support/news-week.js";
import { times } from "../../bench/support/times.js";
import { IndexWriter } from "../../query-api/engine/index-writer.js";
import { Searcher } from "../../query-api/engine/searcher.js";
import { freshSearch } from "../../query-api/news/fresh-search.js";
import { Newsroom } from "../../query-api/news/newsroom.js";
import { StoryQueue } from "../../query-api/news/queue.js";
import { topicOf } from "../../query-api/news/topic.js";
import { NewsSettings } from "../../schemas/settings/news.js";
import { SearchSettings } from "../../schemas/settings/search.js";
import { storyOf } from "../../streams/news/story.js";
import { analysePage } from "../../text/analysis/analyse-page.js";
import { scratchFolder } from "../support/scratch.js";
import { HOUR, MINUTE } from "./support.js";

const filler = (at) => times(8, (word) => `w${at}x${word}`).join(" ");

function story(at, { site = at, age = 0, title = "Weir", summary = filler(at), ...rest } = {}) {
  const source = `https://paper${site}.test/`;
  const facts = { state: "listed", version: 1, wasNews: true, restricted: false, publishedAt: Date.now() - age };
  return storyOf({ url: source + at, source, title, summary, ...facts, ...rest });
}

function newsroomWith(bulletin, settings = {}) {
  const clock = { ahead: 0 };
  const newsroom = new Newsroom(NewsSettings.parse(settings), () => Date.now() + clock.ahead);
  newsroom.hear(bulletin);
  const qdf = (q, privileged = false) => newsroom.qdfOf(topicOf(q), privileged).value;
  return { newsroom, clock, qdf };
}

describe("a query's QDF", () => {
  test("with only an hour of history, tells a steady word from a new one", () => {
    const titleOf = (at) => (at < 5 ? "Weir" : at % 10 === 0 ? "Weather" : "Notice");
    const stories = times(200, (at) => story(at, { site: at % 19, age: (at * HOUR) / 200, title: titleOf(at) }));
    const { qdf } = newsroomWith({ stories });
    expect(qdf("weather")).toBe(0);
    expect(qdf("weir")).toBeGreaterThan(0.5);
  });

  test("grows with the number of sources, and one loud source never makes a clear burst", () => {
    const qdfOf = (count, site) => newsroomWith({ stories: times(count, (at) => story(at, { site })) }).qdf("weirs");
    expect(qdfOf(1)).toBe(0);
    expect(qdfOf(3)).toBeGreaterThan(0.5);
    expect(qdfOf(5)).toBe(1);
    expect(qdfOf(2, 0)).toBe(0);
    expect(qdfOf(300, 0)).toBeLessThan(0.5);
  });

  test("is 0 at a topic's usual rate, rises above it, and decays", () => {
    const steady = times(150, (at) => story(at, { site: at % 5, age: at * HOUR }));
    const { newsroom, clock, qdf } = newsroomWith({ stories: steady });
    expect(qdf("weir")).toBe(0);
    newsroom.hear({ stories: times(20, (at) => story(200 + at, { site: at % 10 })) });
    expect([qdf("the weir"), qdf("weir history"), qdf("lock -weir")]).toEqual([1, 0, 0]);
    clock.ahead = 13 * HOUR;
    expect(qdf("weir")).toBe(0);
  });

  test("rises when many clients search, but not when one repeats itself or only staff do", () => {
    const searches = (query, clientOf, privileged = false) =>
      times(20, (at) => ({ at: Date.now(), query, client: clientOf(at), privileged }));
    const { clock, qdf } = newsroomWith({
      searches: [
        ...searches("Ferry sunk", (at) => at),
        ...searches("lock", () => 7),
        ...searches("merger", (at) => at, true),
        ...searches("weather", (at) => at),
      ],
      pastSearches: [
        { query: "weather", searches: 2000, since: Date.now() - 24 * HOUR },
        { query: "ferry sunk", privileged: true, searches: 2000, since: Date.now() - 24 * HOUR },
      ],
    });
    expect(["sunk ferry", "lock", "merger", "weather"].map((q) => qdf(q))).toEqual([1, 0, 0, 0]);
    expect(qdf("merger", true)).toBe(1);
    clock.ahead = HOUR;
    expect(qdf("ferry sunk")).toBe(0);
  });

  test("is 0 for every topic while the newsroom is quiet, which it is before a burst and again after it", () => {
    const seen = new Set();
    const search = fc.record({ query: fc.constantFrom("weir", "lock"), client: fc.nat(40), age: fc.nat(HOUR) });
    fc.assert(
      fc.property(fc.array(search, { maxLength: 60, size: "max" }), fc.nat(30 * MINUTE), (made, ahead) => {
        const searches = made.map(({ age, ...rest }) => ({ ...rest, at: Date.now() - age / 20, privileged: false }));
        const { newsroom, clock, qdf } = newsroomWith({ searches });
        clock.ahead = ahead;
        seen.add(`${newsroom.isQuiet(false)} ${qdf("weir") + qdf("lock") > 0}`);
        clock.ahead = 2 * HOUR;
        expect(newsroom.isQuiet(false)).toBe(true);
      }),
    );
    expect([...seen].filter((outcome) => outcome !== "false false").sort()).toEqual(["false true", "true false"]);
  });

  test("is above 0 for words that ask for the latest", () => {
    const { qdf } = newsroomWith({});
    for (const q of ["latest weir", "Weir today?", "weir news"]) expect(qdf(q), q).toBeGreaterThan(0.5);
    for (const q of ['"latest weir"', "“the latest weir”", "breaking changes", "date.today", "weir -news"])
      expect(qdf(q), q).toBe(0);
  });

  test("catches the bursts of a simulated week and leaves quiet queries alone", () => {
    const week = replayWeek(7, 500);
    expect(week.caught).toBeGreaterThan(0.95);
    expect(week.disturbed).toBeLessThan(0.01);
    expect(week.lingering).toBeLessThan(0.01);
  });
});

describe("results", () => {
  async function engineWith(stories) {
    const pageOf = ({ url, title, summary, publishedAt = 0 }) => ({
      ...{ url, title, publishedAt, version: 1, removed: false, restricted: false },
      ...{ language: "en", country: "", fileType: "html", fetchMs: 0 },
      ...analysePage(url, { title, description: summary, blocks: [] }),
    });
    const standing = times(15, (at) => ({
      url: `https://guide.test/${at}`,
      title: `Guide ${at}`,
      summary: `A weir, and ${at === 0 ? "the weir's" : "its"} crest. ${filler(at + 500)}`,
    }));
    const folder = await scratchFolder();
    const writer = await IndexWriter.open(folder);
    await writer.apply({ pages: [...standing, ...stories].map(pageOf), anchors: [], ranks: [] }, {});
    const searcher = await Searcher.open(folder, SearchSettings.parse({}));
    onTestFinished(() => [searcher, writer].map((each) => each.close()));
    const { newsroom, clock } = newsroomWith({ stories });
    const request = (q, more) => ({ q, limit: 10, offset: 0, privileged: false, ...more });
    return {
      clock,
      ordinary: (q, more) => searcher.search(request(q, more)),
      search: (q, more) => freshSearch(request(q, more), (each) => searcher.search(each), newsroom),
    };
  }
  const urlsOf = ({ hits }) => hits.map(({ url }) => url);

  test("are the ordinary ones at 0, and the best story is first when asked for", async () => {
    const lone = story(1, { title: "Repairs begin", summary: `Work on the weir. ${filler(1)}`, age: 5 * HOUR });
    const { search, ordinary, clock } = await engineWith([lone]);
    expect(urlsOf(await search("weir", { limit: 20 }))).toEqual(urlsOf(ordinary("weir", { limit: 20 })));
    expect(urlsOf(ordinary("weir"))[0]).not.toBe(lone.url);
    expect((await search("latest on the weir")).hits[0]).toMatchObject({ url: lone.url, fresh: true });
    expect((await search("latest weir", { site: "guide.test" })).hits.some(({ fresh }) => fresh)).toBe(false);
    clock.ahead = 20 * HOUR;
    expect(await search("repairs")).toEqual(ordinary("repairs"));
  });

  test("in a burst have stories first, copies folded and the best standing page in the top 10", async () => {
    const reprints = times(3, (at) => story(100 + at, { title: "Weir weir", summary: filler(100) }));
    const { search } = await engineWith([...reprints, ...times(20, (at) => story(at, { age: (at + 1) * MINUTE }))]);
    const first = await search("weir", { explain: true });
    expect(first.hits[0].fresh).toBe(true);
    expect(urlsOf(first)[9]).toBe("https://guide.test/0");
    for (const { score, explanation } of first.hits) {
      expect(explanation.parts.reduce((sum, { value }) => sum + value, 0)).toBeCloseTo(score);
    }

    const all = await search("weir", { limit: 100 });
    expect([all.total, new Set(urlsOf(all)).size]).toEqual([36, 36]);
    expect(all.hits.flatMap(({ copies = [] }) => copies)).toHaveLength(2);
    const scores = all.hits.map(({ score }) => score);
    expect(scores).toEqual(scores.toSorted((a, b) => b - a));
    const pages = await Promise.all(times(6, (at) => search("weir", { limit: 7, offset: at * 7 })));
    expect(pages.flatMap(urlsOf)).toEqual(urlsOf(all));
  });

  test("are paged without gaps when one story has many copies", async () => {
    const reprints = times(35, (at) => story(100 + at, { title: "Weir weir", summary: filler(100) }));
    const { search } = await engineWith([...reprints, ...times(20, (at) => story(at))]);
    const pages = await Promise.all(times(4, (at) => search("weir", { offset: at * 10 })));
    expect(pages.map(({ total }) => total)).toEqual([36, 36, 36, 36]);
    expect(pages.flatMap(urlsOf)).toEqual(urlsOf(await search("weir", { limit: 100 })));
  });

  test("have facets that count what is shown, when a word asks for news", async () => {
    const { search } = await engineWith([story(1), story(2, { title: "Ferry news" })]);
    const { facets, total } = await search("weir news", { facets: true });
    expect(facets.site.reduce((sum, { count }) => sum + count, 0)).toBe(total);
  });
});

test("one source's stories fold only when their headlines agree", () => {
  const titles = ["Release 2 is out", "Release 3 is out", "Update: release 3 is out"];
  const stories = titles.map((title, at) => story(at, { site: 0, title, summary: filler(0), age: at * MINUTE }));
  expect(newsroomWith({ stories }).newsroom.latest(10, false)).toMatchObject([
    { title: titles[0], copies: [] },
    { title: titles[1], copies: [{ title: titles[2] }] },
  ]);
});

test("the queue stays within its size, and its word lists agree with its stories", () => {
  const record = fc.record({
    at: fc.nat(40),
    age: fc.nat(200).map((hours) => hours * HOUR),
    state: fc.constantFrom("listed", "read", "withdrawn"),
    version: fc.nat(3),
    restricted: fc.boolean(),
    summary: fc.subarray(["lock", "ferry", "heron"]).map((words) => words.join(" ")),
  });
  fc.assert(
    fc.property(fc.array(fc.array(record), { size: "medium" }), (batches) => {
      const queue = new StoryQueue(10);
      for (const batch of batches)
        queue.add(
          batch.map(({ at, ...rest }) => story(at, rest)),
          Date.now(),
        );
      for (const shelf of queue.shelvesFor(true)) {
        const dates = shelf.stories.map(({ publishedAt }) => publishedAt);
        expect(dates.length).toBeLessThanOrEqual(10);
        expect(dates).toEqual(dates.toSorted((a, b) => a - b));
        for (const word of ["weir", "lock", "heron"]) {
          const having = shelf.stories.filter(({ words }) => words.some(({ text }) => text === word));
          expect((shelf.find(word)?.stories ?? []).map(({ url }) => url)).toEqual(having.map(({ url }) => url));
        }
      }
    }),
  );
});

test.each([
  ["Release 1.2.3", "Release 1.3.2", 0, 2],
  ["Senate will pass the budget", "Senate will not pass the budget", 1, 2],
  ["Senate passes the budget", "Senate passes the 2027 budget", 1, 1],
])("%s and %s, from source %i, are %i stories", (title, other, site, count) => {
  const stories = [story(0, { title }), story(1, { title: other, site, summary: filler(0) })];
  expect(newsroomWith({ stories }).newsroom.latest(10, false)).toHaveLength(count);
});

test("trending words are whole words in a script without spaces", () => {
  const stories = times(6, (at) => story(at, { title: "首相がウクライナを訪問しました" }));
  const words = newsroomWith({ stories })
    .newsroom.trending(false)
    .map(({ word }) => word);
  expect(words.sort()).toEqual(["ウクライナ", "訪問", "首相"]);
});
