import fc from "fast-check";
import { expect, test } from "vitest";
import { searchSlices } from "../../query-api/engine/slices/gather.js";
import { anchors, page, standing, testIndex } from "./support.js";

const WORDS = `otter otters fishing fish river weir heron flood spring bank mill reed eel willow the of and to be
  sluice_gate sluice gate constructor __proto__`.split(/\s+/);
const word = fc.constantFrom(...WORDS);
const sentence = (maxLength) => fc.array(word, { minLength: 1, maxLength }).map((words) => words.join(" "));

const pages = fc.sample(
  fc.record({
    host: fc.oneof(
      fc.constantFrom("a", "b"),
      fc.integer({ min: 1, max: 25 }).map((n) => `h${n}`),
    ),
    title: sentence(3),
    text: fc.array(sentence(8), { maxLength: 3 }),
    anchor: sentence(2),
    authority: fc.constantFrom(0.5, 1, 4),
    publishedAt: fc.constantFrom(0, 1e12, 1.1e12, 1.2e12),
    restricted: fc.constantFrom(false, false, false, true),
  }),
  150,
);
const recordsOf = ({ host, title, text, anchor, authority, ...fields }, at) => {
  const url = `https://${host}.test/${at}`;
  // Words that only some slices have, and that a typo is as near to as to each other.
  const rare = { 0: "kingfisher marsh", 1: "marsh", 2: "march", 3: "march", 4: "marsh", 5: "marsh" }[at] ?? "water";
  return [page(url, title, [...text, rare], fields), anchors(url, [anchor]), standing(url, { authority })];
};

const clause = fc.oneof(
  { weight: 5, arbitrary: word },
  fc.constantFrom("kingfisher", "kingfishr", "marzh", "hreon", "zzzzzz", "site:a.test", "-eel", "mill OR weir"),
  sentence(2).map((words) => `"${words}"`),
);
const request = fc.record({
  q: fc.array(clause, { minLength: 1, maxLength: 6 }).map((clauses) => clauses.join(" ")),
  limit: fc.constantFrom(3, 10, 40),
  offset: fc.constantFrom(0, 0, 15, 30),
  sort: fc.constantFrom("relevance", "relevance", "date"),
  explain: fc.boolean(),
  facets: fc.boolean(),
  privileged: fc.boolean(),
});

const overTheWire = (value) => JSON.parse(JSON.stringify(value));
const rounded = (result) =>
  JSON.parse(JSON.stringify(result), (_, value) => (typeof value === "number" ? expect.closeTo(value, 4) : value));

test("the slices of an index together answer as the whole does", async () => {
  const records = pages.map(recordsOf);
  const whole = await testIndex(records.flat());
  const slices = await Promise.all([0, 1, 2].map((n) => testIndex(records.filter((_, at) => at % 3 === n).flat())));
  slices.push(await testIndex());
  await fc.assert(
    fc.asyncProperty(request, async (asked) => {
      const merged = await searchSlices(asked, async (statistics) =>
        slices.map(({ searcher }) => overTheWire(searcher.searchAsSlice(asked, overTheWire(statistics)))),
      );
      expect(merged).toEqual(rounded(whole.searcher.search(asked)));
    }),
    { numRuns: 300 },
  );
});
