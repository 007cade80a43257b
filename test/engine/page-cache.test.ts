import { expect, test } from "vitest";
import { seeded, wordsOf } from "../../bench/support/seeded.js";
import { Searcher } from "../../query-api/engine/searcher.js";
import { SearchSettings } from "../../schemas/settings/search.js";
import { page, testIndex } from "./support.js";

test("a cache of a few pages, whose memory is used again and again, answers as a large one does", async () => {
  const random = seeded(3);
  const pages = Array.from({ length: 1500 }, (_, n) => page(`${n}`, wordsOf(random, 4), wordsOf(random, 150)));
  const { folder, search } = await testIndex(pages);
  const cramped = await Searcher.open(folder, { ...SearchSettings.parse({}), memory_mb: 0.02 });
  for (let count = 0; count < 200; count++) {
    const words = wordsOf(random, 1 + (count % 3));
    const q = count % 5 ? words : `"${words}"`;
    expect(cramped.search({ q, limit: 10, offset: 0, privileged: false }), q).toEqual(search(q));
  }
  cramped.close();
});
