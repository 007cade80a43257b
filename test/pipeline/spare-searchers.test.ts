import { join } from "node:path";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
// Built, since a thread cannot load TypeScript.
import { SpareSearchers } from "../../dist/query-api/node/spare-searchers.js";
import { decoded } from "../../query-api/engine/results/found.js";
import { SearchSettings } from "../../schemas/settings/search.js";
import { crawled } from "../support/freshet.js";
import { generatedSite, page } from "../support/pages.js";
import { startSite } from "../support/site.js";

test("searches that come together go to a spare thread, which answers alike and sees each change", async () => {
  const site = await startSite(generatedSite(60));
  const freshet = await crawled([site.origin]);
  const settings = SearchSettings.parse({ threads: 2 });
  const spares = new SpareSearchers({ folder: join(freshet.data, "serving-index"), settings });
  onTestFinished(() => spares.close());
  const rush = async (q) => {
    const answers = Array.from({ length: 150 }, () => spares.search({ q, limit: 10, offset: 0, privileged: false }));
    expect(answers[0]).toBeUndefined();
    const found = (await Promise.all(answers)).find(Boolean);
    return found && decoded(found).hits;
  };
  await expect.poll(() => rush("w1x w2x"), { timeout: 30_000 }).toEqual((await freshet.search("w1x w2x")).hits);

  await sleep(20);
  for (let alone = 0; alone < 20; alone++) {
    await setImmediate();
    expect(spares.search({ q: "w1x", limit: 10, offset: 0, privileged: false })).toBeUndefined();
  }

  site.routes["/p3"] = page("Latecomer");
  await freshet.refetch(`${site.origin}/p3`);
  await spares.refresh();
  expect(await rush("latecomer")).toMatchObject([{ url: `${site.origin}/p3` }]);
});
