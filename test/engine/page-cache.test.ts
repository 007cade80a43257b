import { expect, test } from "vitest";
import { seeded, wordsOf } from "../../bench/support/seeded.js";
import { page, testIndex } from "./support.js";

test("a cache of a few pages, whose memory is used again and again, answers as a large one does", async () => {
  const random = seeded(3);
  const pages = Array.from({ length: 1500 }, (_, n) => page(`${n}`, wordsOf(random, 4), wordsOf(random, 150)));
  const { cramped, search } = await testIndex(pages);
  const small = await cramped(0.02);
  for (let count = 0; count < 200; count++) {
    const words = wordsOf(random, 1 + (count % 3));
    const q = count % 5 ? words : `"${words}"`;
    expect(small.search(q), q).toEqual(search(q));
  }
});
