import fc from "fast-check";
import { expect, test } from "vitest";
import { bestPassing } from "../../query-api/engine/ranking/sifting.js";

const page = fc.record({ key: fc.nat(9), passes: fc.nat(4).map((dice) => dice === 0) });

test("testing the best pages first finds the best that pass, and tests none twice", () => {
  const agrees = (pages, enough) => {
    const slots = Int32Array.from(pages, (_, at) => pages.length - 1 - at);
    const found = { slots, keys: Float64Array.from(slots, (slot) => pages[slot].key), count: pages.length };
    const ties = Float64Array.from(pages, (_, slot) => (slot * 7919) % 10_007);
    const tested = [];
    const top = bestPassing(found, ties, enough, (some) => {
      tested.push(...some);
      return some.filter((slot) => pages[slot].passes);
    });
    const expected = [...slots]
      .filter((slot) => pages[slot].passes)
      .sort((a, b) => pages[b].key - pages[a].key || ties[a] - ties[b]);
    expect(top).toEqual(expected.slice(0, Math.max(enough, top.length)));
    expect(new Set(tested).size).toBe(tested.length);
  };
  fc.assert(fc.property(fc.array(page, { maxLength: 400, size: "max" }), fc.integer({ min: 1, max: 20 }), agrees));
});
