import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded, wordOf } from "../../bench/support/seeded.js";
import { times } from "../../bench/support/times.js";
import { scoreEveryPage } from "./exhaustive.js";
import { anchors, page, removal, standing, testIndex } from "./support.js";

const WORDS = ["bank", "reed", "weir", "pool", "ford", "mill", "lock", "boat", "carp", "pike", "swan", "newt"];
const SITES = ["a.test", "b.test", "c.test"];
const URLS = 1900;

/** With no room for tables, a search that counts facets scores every match. */
const NO_TABLES_MB = 0.05;

function expectUnpruned(search, plain, q, options = {}) {
  const expected = plain.search(q, { ...options, facets: true });
  expect(search(q, options).hits, q).toEqual(expected.hits);
  expect(search(q, { ...options, facets: true }), q).toEqual(expected);
}

/** Each word is half as common as the one before it. */
const word = fc.nat(2 ** 13).map((n) => WORDS[Math.min(WORDS.length - 1, Math.clz32(n) - 19 + (n >> 13))]);
const form = fc.tuple(word, fc.nat(5)).map(([own, dice]) => (dice === 0 ? `${own}s` : own));
const seldom = fc.nat(19).map((dice) => dice === 7);
const edit = fc.record({
  number: fc.nat(URLS - 1),
  kind: fc.constantFrom("page", "page", "page", "anchors", "anchors", "rank", "rank", "removal"),
  words: fc.array(form, { minLength: 2, maxLength: 20, size: "max" }),
  rare: seldom,
  doublings: fc.integer({ min: -8, max: 8 }),
});

const query = fc
  .record({
    chosen: fc.shuffledSubarray(WORDS, { minLength: 1, maxLength: 7 }),
    quoted: fc.constantFrom(0, 0, 0, 2),
    excluded: fc.constantFrom(0, 0, 0, 1),
    site: fc.constantFrom(undefined, undefined, undefined, "a.test"),
    lang: fc.constantFrom(undefined, undefined, undefined, "en", "xx"),
    privileged: fc.boolean(),
    limit: fc.constantFrom(5, 20, 45),
  })
  .map(({ chosen: [...chosen], quoted, excluded, ...rest }) => ({
    without: chosen.length > 1 ? chosen.splice(0, excluded) : [],
    phrase: chosen.splice(0, quoted),
    words: chosen,
    ...rest,
  }));

/** Changes the model of a page, and gives the record that says so. */
function recordOf(pages, { number, kind, words, rare, doublings }, version) {
  const url = `https://${SITES[number % 3]}/${number}`;
  pages[number] ??= { url, removed: true, words: [], anchors: [], authority: 1 };
  const own = pages[number];
  if (kind === "anchors") {
    own.anchors = words.slice(0, rare ? 0 : 2);
    // The last word keeps a link's text from being a whole query.
    const texts = own.anchors.map((text) => `${text} link`);
    return anchors(url, texts, version);
  }
  if (kind === "rank") {
    Object.assign(own, { authority: 2 ** doublings, duplicate: rare });
    return standing(url, { version, authority: own.authority, duplicateOf: rare ? "elsewhere" : "" });
  }
  own.removed = kind === "removal";
  if (own.removed) return removal(url, version);
  Object.assign(own, { words: ["start", ...words], restricted: rare, language: doublings > 5 ? "xx" : "en" });
  return page(url, "", own.words.join(" "), { version, restricted: rare, language: own.language });
}

const NOT_BY_POSITION = ["words", "missing words", "link rank, trust and spam"];
const scoreBeforeReading = ({ explanation }) =>
  explanation.parts.reduce((sum, { label, value }) => sum + (NOT_BY_POSITION.includes(label) ? value : 0), 0);

test("the pruned search returns what scoring every page does, through updates, removals and merges", async () => {
  const { add, search, writer, searcher, cramped } = await testIndex();
  const plain = await cramped(NO_TABLES_MB);
  const pages = [];
  const edits = fc.sample(edit, { numRuns: 2 * URLS, seed: 5, unbiased: true });
  const records = edits.map((each, at) => [at < URLS ? { ...each, number: at, kind: "page" } : each, at + 1]);
  let longSearches = 0;

  const check = ({ limit, ...asked }) => {
    const { words, phrase, without, ...options } = asked;
    const q = [phrase.length > 0 ? `"${phrase.join(" ")}"` : "", ...words, ...without.map((each) => `-${each}`)];
    const { hits, total } = search(q.join(" "), { ...options, limit, explain: true, verbatim: true });
    const expected = scoreEveryPage(pages.filter(Boolean), asked);
    if (expected.length > 1000) longSearches++;
    expect(Math.min(total, 1001)).toBe(Math.min(expected.length, 1001));
    expect(total).toBeLessThanOrEqual(expected.length);
    const scores = new Map(expected.map(({ url, score }) => [url, score]));
    for (const hit of hits) expect(scoreBeforeReading(hit)).toBeCloseTo(scores.get(hit.url), 5);
    // Pages with equal scores may stand in for each other, and positions reorder the first of them.
    const sorted = (some) => some.map(({ url }) => scores.get(url).toFixed(5)).sort();
    if (limit >= 20) expect(sorted(hits)).toEqual(sorted(expected.slice(0, limit)));
    expectUnpruned(search, plain, q.join(" "), { ...options, limit, explain: true, verbatim: true });
  };

  for (let round = 0; round < 20; round++) {
    const size = records.length / 20;
    await add(...records.slice(round * size, (round + 1) * size).map((each) => recordOf(pages, ...each)));
    if (round % 6 === 1) await writer.settle().then(() => searcher.refresh());
    await plain.refresh();
    if (round % 3 === 1) fc.assert(fc.property(query, check), { numRuns: 25, seed: round });
  }
  expect(longSearches).toBeGreaterThan(20);
}, 120_000);

test("common words, whose pages are scouted in tables, find what an unpruned search does", async () => {
  const common = fc.array(fc.constantFrom("bank", "banks", "reed", "weir", "POOL", "ford"), {
    maxLength: 9,
    size: "max",
  });
  const pages = fc.record({
    text: common,
    title: common,
    links: common,
    doublings: fc.integer({ min: -8, max: 8 }),
    isLabelled: seldom,
  });
  const records = fc
    .sample(pages, { numRuns: 3000, seed: 6, unbiased: true })
    .flatMap((own, number) => [
      page(
        `${number}`,
        own.isLabelled ? own.title.join(" ") : "",
        `${number % 700 ? "start" : "otter"} ${own.text.join(" ")}`,
      ),
      anchors(`${number}`, number % 9 === 0 ? own.links.map((text) => (number % 2 ? text : `${text} link`)) : []),
      standing(`${number}`, { authority: 2 ** own.doublings }),
    ]);
  const { search, cramped } = await testIndex(records);
  const plain = await cramped(NO_TABLES_MB);
  const asked = fc.shuffledSubarray(["bank", "reed", "weir", "POOL", "fords", "otter", "start"], {
    minLength: 1,
    maxLength: 4,
  });
  const agrees = (words, offset) => expectUnpruned(search, plain, words.join(" "), { offset });
  fc.assert(fc.property(asked, fc.constantFrom(0, 0, 30, 300), agrees));
  for (const q of ["bank -reed", "otter -bank -fords", "-bank lang:en", "* -bank"]) expectUnpruned(search, plain, q);
});

test("the tables of common words follow small changes, longer pages and their own eviction", async () => {
  const random = seeded(8);
  const common = Array.from({ length: 60 }, (_, rank) => wordOf(rank));
  const some = (count) => Array.from({ length: count }, () => common[Math.floor(random() * common.length)]).join(" ");
  const pageAt = (number, version, length = 40) =>
    page(`https://site${number % 20}.test/${number}`, some(2), some(length), { version });
  const { add, cramped, search, writer, searcher } = await testIndex(times(1200, (number) => pageAt(number, 1)));
  // Room for fewer tables than there are common words.
  const few = await cramped(0.19);
  const plain = await cramped(NO_TABLES_MB);

  for (let version = 2; version < 14; version++) {
    for (const q of [...common, ...times(20, (at) => some(2 + (at % 5)))]) {
      expectUnpruned(search, plain, q);
      expect(few.search(q), q).toEqual(search(q));
    }
    const best = common.slice(0, 20).map((word) => search(word).hits[0].url);
    await add(
      ...best.slice(0, 7).map((url) => removal(url, version)),
      ...best.slice(7, 14).map((url) => page(url, "", some(3), { version })),
      ...best.slice(14).map((url) => anchors(url, [], version)),
      ...times(10, (at) => anchors(pageAt(version * 50 + at).url, [some(2), some(2)], version)),
      ...times(4, (at) => pageAt(1200 + version * 4 + at, version, version % 4 === 0 ? 6000 : 40)),
    );
    if (version % 5 === 0) await writer.settle().then(() => searcher.refresh());
    await Promise.all([few.refresh(), plain.refresh()]);
  }
}, 120_000);

test("a narrow filter, whose pages are looked up in the lists, finds what a wide one does on the same site", async () => {
  const urlOf = (n) => `https://${n % 250 === 7 ? "few" : "many"}.test/${n}`;
  const records = Array.from({ length: 3000 }, (_, n) => [
    page(urlOf(n), "", `start ${"bank ".repeat(n % 7)} ${n % 3 ? "reeds" : "reed weir"}`),
    anchors(urlOf(n), n % 4 === 1 ? ["banks link"] : []),
  ]);
  const { search } = await testIndex(records.flat());
  for (const q of ["bank", "reed bank", "bank -weir"]) {
    const { total, hits } = search(q, { site: "few.test", limit: 20, explain: true });
    const wide = search(q, { limit: 3000, explain: true }).hits.filter(({ url }) => url.includes("few"));
    const scores = (some) => Object.fromEntries(some.map((hit) => [hit.url, scoreBeforeReading(hit)]));
    expect(total).toBeGreaterThan(2);
    expect(scores(hits)).toEqual(scores(wide));
  }
});
