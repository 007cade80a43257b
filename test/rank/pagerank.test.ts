import fc from "fast-check";
import { expect, test } from "vitest";
import { page, testWeb, times } from "./web.js";

const url = (number) => `https://birds.test/${number}`;

/** The definition, on a dense matrix. */
function textbook(links) {
  const size = links.length;
  const rows = links.map((targets, source) => {
    const distinct = new Set(targets.filter((target) => target !== source && target < size));
    return times(size, (target) => (distinct.size === 0 ? 1 / size : Number(distinct.has(target)) / distinct.size));
  });
  let rank = times(size, () => 1 / size);
  for (let round = 0; round < 300; round++) {
    rank = times(size, (to) => 0.15 / size + 0.85 * rows.reduce((sum, row, from) => sum + row[to] * rank[from], 0));
  }
  return rank;
}

test("pagerank is the textbook one, whatever the pass before left behind", async () => {
  const web = await testWeb();
  const size = 25;
  const graphs = fc.array(fc.array(fc.nat(size + 3), { maxLength: 6 }), { minLength: size, maxLength: size });
  await fc.assert(
    fc.asyncProperty(graphs, async (links) => {
      await web.rank(links.map((targets, source) => page(url(source), targets.map(url))));
      const ranks = await web.ranks();
      expect(times(size, (at) => ranks[url(at)].pagerank)).toEqual(textbook(links).map((n) => expect.closeTo(n, 7)));
    }),
    { numRuns: 8 },
  );
});

test("nofollow links, and pages that are not indexed, pass no rank", async () => {
  const web = await testWeb();
  await web.rank([
    page(url(0), [{ to: url(1), nofollow: true }, url(2)]),
    page(url(1)),
    page(url(2), [url(1)], { indexed: false }),
  ]);
  const even = { pagerank: 0.5, trust: 0, spam: 0 };
  expect(await web.ranks()).toEqual({ [url(0)]: even, [url(1)]: even });
  expect(await web.anchors()).toEqual({});
});

test("trust is whole in a trusted scope, fades with each link, and does not flow backwards", async () => {
  const web = await testWeb();
  const [seed, near, far, fan] = ["seed", "near", "far", "fan"].map((name) => `https://${name}.test/`);
  await web.rank([page(seed, [near]), page(near, [far]), page(far), page(fan, [seed])], { trustedScopes: [seed] });
  const ranks = await web.ranks();
  expect([ranks[seed].trust, ranks[fan].trust]).toEqual([1, 0]);
  expect(ranks[near].trust).toBeGreaterThan(ranks[far].trust);
  expect(ranks[far].trust).toBeGreaterThan(0);

  await web.rank();
  expect(Object.values(await web.standings()).map(({ trust }) => trust)).toEqual([0, 0, 0, 0]);
});
