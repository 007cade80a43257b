import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { IndexWriter } from "../../query-api/engine/index-writer.js";
import { anchors, changes, page, removal, standing, testIndex } from "./support.js";

const suggestions = ({ searcher }, q, privileged = false) => searcher.suggest(q, { limit: 5, privileged });

describe("changes", () => {
  test.each([false, true])("a changed or removed page leaves nothing behind (merged: %s)", async (merged) => {
    const index = await testIndex([
      page("1", "Otters", "holt"),
      anchors("1", ["whiskers"]),
      page("2", "Beavers", "lodge"),
      anchors("2", ["gnawing"]),
    ]);
    await index.add(page("1", "Voles", "burrow", { version: 2 }), anchors("1", [], 2), removal("2", 2));
    if (merged) await index.writer.settle().then(() => index.searcher.refresh());
    for (const old of ["otters", "holt", "whiskers", "beavers", "lodge", "gnawing"]) {
      expect(index.search(old)).toEqual({ total: 0, qdf: 0, hits: [] });
      expect(index.search(`${old}x`).searched_for).toBeUndefined();
      expect(suggestions(index, old.slice(0, 3))).toEqual([]);
    }
    expect(index.found("burrow")).toEqual(["1"]);
  });

  test("the highest version wins, in a batch, across batches and after a restart", async () => {
    const index = await testIndex([page("1", "", "newer", { version: 5 }), page("1", "", "older", { version: 4 })]);
    await index.add(page("2", "", "older", { version: 4 }), page("2", "", "newer", { version: 5 }), removal("3", 5));
    index.writer.close();
    const writer = await IndexWriter.open(index.folder);
    await writer.apply(changes(["1", "2", "3"].map((name) => page(name, "", "older", { version: 3 }))));
    writer.close();
    await index.searcher.refresh();
    expect(index.found("older")).toEqual([]);
    expect(index.search("newer").total).toBe(2);
  });

  test("a duplicate is no result until it is one no more", async () => {
    const { add, found } = await testIndex([page("1", "", "eel"), standing("1", { duplicateOf: "elsewhere" })]);
    expect(found("eel")).toEqual([]);
    await add(standing("1", { version: 2 }));
    expect(found("eel")).toEqual(["1"]);
  });

  test("many small writes leave few files, and the same answers as one large write", async () => {
    const pages = Array.from({ length: 150 }, (_, n) => page(`${n}`, `Reach ${n % 7}`, `mud ${"reed ".repeat(n % 9)}`));
    const [piecemeal, whole] = [await testIndex(), await testIndex(pages)];
    for (const each of pages) await piecemeal.add(each);
    await piecemeal.writer.settle().then(() => piecemeal.searcher.refresh());
    expect(readdirSync(piecemeal.folder).length).toBeLessThan(6);
    for (const q of ["reed", '"mud reed"', "reach 3"])
      expect(piecemeal.search(q, { limit: 150 })).toEqual(whole.search(q, { limit: 150 }));
  });
});

test("a total past 1,000 does not depend on the order in which pages came", async () => {
  const pages = Array.from({ length: 1300 }, (_, n) => page(`${n}`, "", `mud ${"reed ".repeat(1 + (n >> 5))}`));
  const indexes = [await testIndex(pages), await testIndex(pages.toReversed())];
  const [one, other] = indexes.map(({ search }) => search("reed", { lang: "en" }));
  expect(one).toEqual(other);
  expect(one.total).toBeGreaterThan(1000);
});

test("restricted pages change nothing that a search without a token sees", async () => {
  const open = [page("1", "River notes", "salary of a ferryman"), page("2", "River maps", "maps and salaried staff")];
  const secret = page("https://intranet.test/3", "River merger", "salary acquisition", {
    restricted: true,
    language: "de",
  });
  const [without, within] = [
    await testIndex(open),
    await testIndex([...open, secret, anchors(secret.url, ["takeover"])]),
  ];
  for (const q of ["river", "salary", "acquisition", "acquisiton", "takeovr", "river merger", "site:intranet.test"])
    expect(within.search(q, { facets: true, explain: true })).toEqual(
      without.search(q, { facets: true, explain: true }),
    );
  for (const q of ["acq", "take", "river m", "sal"]) expect(suggestions(within, q)).toEqual(suggestions(without, q));
  expect(within.found("acquisiton", { privileged: true })).toEqual([secret.url]);
  expect(suggestions(within, "acq", true)).toEqual(["acquisition"]);
});

test("a form of a word that only a removed page had is not suggested after a merge", async () => {
  const index = await testIndex([page("1", "", "otter"), page("2", "", "otters")]);
  await index.add(removal("2", 2));
  await index.writer.settle().then(() => index.searcher.refresh());
  expect(suggestions(index, "ott")).toEqual(["otter"]);
});

test("restricted pages take no public page's place in suggestions, and add no mark to its snippet", async () => {
  const secrets = Array.from({ length: 70 }, (_, at) =>
    page(`https://intranet.test/${at}`, `Report a${at}`, `kaa${at} kab${at} running`, { restricted: true }),
  );
  const index = await testIndex([page("1", "Report zebra", "kayak run running", { language: "es" }), ...secrets]);
  expect([suggestions(index, "Report "), suggestions(index, "ka")]).toEqual([["Report zebra"], ["kayak"]]);
  expect(index.search("run").hits[0].snippet).toBe("kayak <mark>run</mark> running");
});

test("a word whose stem is spelled otherwise is completed at every length", async () => {
  const index = await testIndex([
    page("1", "", "aktuelle", { language: "de" }),
    page("2", "", "coração", { language: "pt" }),
  ]);
  for (const [word, typed] of Object.entries({ aktuelle: "aktuelle", coração: "coracao" }))
    for (let length = 2; length < typed.length; length++)
      expect(suggestions(index, typed.slice(0, length))).toEqual([word]);
});
