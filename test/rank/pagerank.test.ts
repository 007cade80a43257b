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
      expect(times(size, (at) => ranks[url(at)].pagerank)).toEqual(textbook(links).map((n) => expect.closeTo(n, 8)));
    }),
    { numRuns: 8 },
  );
});

test("a small graph gives anchors and links", async () => {
  const web = await testWeb();
  await web.rank([page(url(0), [{ to: url(1), text: "owl" }]), page(url(1))]);
  expect(await web.anchors()).toEqual({ [url(1)]: { owl: 1 } });
  expect(await web.query("SELECT * FROM links")).toMatchObject([{ target_url: url(1) }]);
  expect(await web.rank()).toEqual([]);
});
