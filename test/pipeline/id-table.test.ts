import fc from "fast-check";
import { expect, test } from "vitest";
import { IdTable } from "../../platform/id-table.js";

test("ids are numbered as a Map would number them, however many share a half", () => {
  const half = fc.oneof(fc.integer({ min: -3, max: 3 }), fc.integer());
  fc.assert(
    fc.property(fc.array(fc.tuple(half, half), { maxLength: 1500, size: "max" }), (ids) => {
      const [table, numbers] = [new IdTable(), new Map()];
      for (const [low, high] of ids) {
        const key = `${low} ${high}`;
        expect(table.find(low, high)).toBe(numbers.get(key) ?? -1);
        if (!numbers.has(key)) numbers.set(key, numbers.size);
        expect(table.add(low, high)).toBe(numbers.get(key));
      }
      expect(table.size).toBe(numbers.size);
    }),
    { numRuns: 20 },
  );
});
