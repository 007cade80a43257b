import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { MAX_TEXTS } from "../../jobs/rank/anchors.js";
import { createGraphRanker } from "../../jobs/rank/rank-graph.js";
import { sql } from "../../platform/clickhouse/sql.js";
import { pageLinksTable } from "../../schemas/tables.js";
import { dice, page, prose, redirect, removed, testWeb, times } from "./web.js";

const url = (name) => `https://birds.test/${name}`;
const link = (name, text, rest = {}) => ({ to: url(name), text, ...rest });

test("the end state is the same in any order of crawl, after any number of passes", async () => {
  const web = await testWeb();
  const place = fc.nat(11).map((at) => `http${at % 2 ? "s" : ""}://site${at % 3}.test/${at % 4 > 1 ? "a" : ""}`);
  const links = fc.array(fc.record({ to: place, text: fc.constantFrom("owl", "wren"), inMenu: fc.boolean() }));
  const traits = fc.record({ text: fc.nat(4).map((seed) => prose(seed)), canonical: place, restricted: fc.boolean() });
  const visit = fc.oneof(
    {
      weight: 5,
      arbitrary: fc.tuple(place, links, traits).map(([at, to, own]) => page(at, to, { title: "", ...own })),
    },
    { weight: 1, arbitrary: fc.tuple(place, place).map(([from, to]) => redirect(from, to)) },
    { weight: 1, arbitrary: place.map(removed) },
  );
  const options = { trustedScopes: ["https://site1.test/"] };
  const state = async () => [
    await web.standings(),
    await web.anchors(),
    await web.query("SELECT * FROM links ORDER BY ALL"),
    await web.query("SELECT url, round(pagerank, 6), round(trust, 6), spam FROM ranks ORDER BY url"),
  ];
  await fc.assert(
    fc.asyncProperty(fc.array(fc.array(visit, { minLength: 8 }), { minLength: 3, maxLength: 3 }), async (batches) => {
      for (const batch of batches) await web.rank(batch, options);
      const stepwise = await state();
      await web.clear();
      await web.rank([...new Map(batches.flat().map((row) => [row.url, row])).values()].reverse(), options);
      expect(await state()).toEqual(stepwise);
      await web.clear();
    }),
    { numRuns: 6 },
  );
});

test("a pass after a few changes reads only those rows, and ends where a pass from nothing does", async () => {
  const web = await testWeb();
  const roll = dice("few");
  const someLinks = () => times(roll(5), () => link(roll(130), `bird ${roll(3)}`, { inMenu: roll(3) === 0 }));
  const visit = (at) =>
    [
      removed(url(at)),
      redirect(url(at), url(roll(130))),
      page(url(at), [`http://www.birds.test/${roll(130)}`]),
      page(url(at), someLinks(), { restricted: true }),
      page(url(at), someLinks(), { text: "cheap owl boxes ".repeat(50) }),
      page(url(at), someLinks(), { title: "", text: prose(roll(2)) }),
    ][roll(9)] ?? page(url(at), someLinks());
  await web.database.run(sql`SYSTEM STOP MERGES freshet.page_links`);
  await web.rank(times(120, visit));
  const reads = vi.spyOn(web.database, "bytes");
  for (let pass = 0; pass < 12; pass++) {
    reads.mockClear();
    await web.rank(times(4, () => visit(roll(130))));
    const whole = reads.mock.calls.filter(([{ text }]) => text.includes("targetIds") && !text.includes("url IN"));
    expect(whole).toEqual([]);
    const publish = vi.fn();
    await createGraphRanker(web.database).rank({ trustedScopes: [], publish, signal: new AbortController().signal });
    expect(publish.mock.calls).toEqual([]);
  }
});

test("a row that is written again with the same version, as a reindex does, is read again", async () => {
  const web = await testWeb();
  const rewrite = (text) => web.database.insert(pageLinksTable, [{ ...page(url("a"), [link(0, text)]), version: 99 }]);
  await web.rank(times(20, (at) => page(url(at))));
  for (const text of ["old", "new"]) {
    await rewrite(text);
    await web.rank();
    expect(await web.anchors()).toEqual({ [url(0)]: { [text]: 1 } });
  }
});

test("a large graph goes out in chunks, sums to 1 throughout, and then costs no further writes", async () => {
  const web = await testWeb();
  const roll = dice("large");
  const size = 17_000;
  const pages = times(size, (at) => {
    const links = [(at + 1) % size, ...times(6, () => roll(size))].map((to) => link(to, `bird ${roll(3)}`));
    return page(url(at), links, { text: "" });
  });
  await web.rank(pages.slice(0, 100));
  const sums = [];
  const insert = web.database.insert.bind(web.database);
  const inserts = vi.spyOn(web.database, "insert").mockImplementation(async (table, rows) => {
    await insert(table, rows);
    if (table.name === "freshet.link_ranks") sums.push(...(await web.query("SELECT sum(pagerank) AS all FROM ranks")));
  });
  const chunks = await web.rank(pages);
  expect(Math.max(...chunks.map(({ anchors, ranks }) => anchors.length + ranks.length))).toBeLessThanOrEqual(2000);
  expect(Object.keys(await web.anchors())).toHaveLength(size);
  expect(sums).toEqual(times(2, () => ({ all: expect.closeTo(1, 9) })));

  inserts.mockClear();
  expect(await web.rank()).toEqual([]);
  expect(inserts.mock.calls.flatMap(([, rows]) => rows)).toEqual([]);
});

test("versions rise when the clock has jumped back", async () => {
  const web = await testWeb();
  await web.rank([page(url("a"), [link("b", "old")]), page(url("b"))]);
  const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() - 86_400_000);
  onTestFinished(() => clock.mockRestore());
  await web.rank([page(url("a"), [link("b", "new")])]);
  expect(await web.anchors()).toEqual({ [url("b")]: { new: 1 } });
});

test("an aborted pass rejects, and two passes at once make up for it", async () => {
  const web = await testWeb();
  await web.store([page(url("a"), [link("b", "owl")]), page(url("b"))]);
  const stop = new AbortController();
  const publish = async () => stop.abort(new Error("stopping"));
  await expect(web.rank([], { signal: stop.signal, publish })).rejects.toThrow("stopping");
  await Promise.all([web.rank(), web.rank()]);
  expect(await web.anchors()).toEqual({ [url("b")]: { owl: 1 } });
  expect(await web.rank()).toEqual([]);
});

test("an empty graph publishes nothing", async () => {
  const web = await testWeb();
  expect(await web.rank()).toEqual([]);
  expect(await web.ranks()).toEqual({});
});

test("anchors discount menus and repeats, and self-links give none", async () => {
  const web = await testWeb();
  await web.rank([
    page(url("owl"), [link("owl", "myself")]),
    page(url("a"), [...times(9, () => link("owl", "once")), link("owl", "menu", { inMenu: true }), link("owl", "»")]),
    ...times(50, (at) => page(url(at), [link("owl", "popular"), link("owl", "every menu", { inMenu: true })])),
  ]);
  expect(await web.anchors()).toEqual({ [url("owl")]: { popular: 5.66, once: 1, "every menu": 1, menu: 0.25 } });
});

test("a page keeps a bounded number of texts, the heaviest first", async () => {
  const web = await testWeb();
  const many = times(MAX_TEXTS + 50, (at) => link("owl", `name ${at}`));
  await web.rank([page(url("owl")), page(url("a"), many), page(url("b"), many.slice(-1))]);
  const texts = Object.keys((await web.anchors())[url("owl")]);
  expect([texts.length, texts[0]]).toEqual([MAX_TEXTS, many.at(-1).text]);
});

test("a removed link, source or target leaves no anchor", async () => {
  const web = await testWeb();
  const sources = times(3, (at) => page(url(`from${at}`), [link(`to${at}`, "owl")]));
  await web.rank([...sources, ...times(3, (at) => page(url(`to${at}`)))]);
  expect(Object.keys(await web.anchors())).toHaveLength(3);
  await web.rank([page(url("from0")), removed(url("from1")), removed(url("to2"))]);
  expect(await web.anchors()).toEqual({});
});

test("a restricted page gives anchors to restricted pages only", async () => {
  const web = await testWeb();
  await web.rank([
    page(url("secret"), [link("open", "merger"), link("plan", "merger"), link("copy", "merger")], { restricted: true }),
    page(url("plan"), [], { restricted: true }),
    page(url("copy"), [], { restricted: true, title: url("open"), text: prose(url("open")) }),
    page(url("open")),
  ]);
  expect(await web.anchors()).toEqual({ [url("plan")]: { merger: 1 } });
});

test("a page that becomes restricted takes back the anchors that it gave", async () => {
  const web = await testWeb();
  const plans = (restricted) => page(url("plans"), [link(0, "merger")], { restricted });
  await web.rank([plans(false), ...times(20, (at) => page(url(at)))]);
  expect(await web.anchors()).toEqual({ [url(0)]: { merger: 1 } });
  await web.rank([plans(true)]);
  expect(await web.anchors()).toEqual({});
});

test("the links view resolves targets, keeps broken ones, and shows only kept pages' present links", async () => {
  const web = await testWeb();
  const same = { title: "Owl", text: prose("owl") };
  await web.store([page(url(""), [link("stale", "stale")])]);
  const links = [link("old", "moved"), link("owl?print", "copy"), link("gone", "broken", { nofollow: true })];
  await web.rank([
    page(url(""), [...links, { to: "http://www.birds.test/owl", text: "twin" }, "https://elsewhere.test/"]),
    redirect(url("old"), url("older")),
    redirect(url("older"), url("owl?print")),
    redirect(url("loop"), url("loop")),
    page(url("owl"), [], same),
    page(url("owl?print"), [link("", "from a copy")], same),
    page(url("noindex"), [link("", "from noindex")], { indexed: false }),
  ]);
  expect((await web.query("SELECT * FROM links ORDER BY anchor")).map(Object.values)).toEqual([
    [url(""), url("gone"), "broken", url("gone"), true],
    [url(""), url("owl"), "copy", url("owl?print"), false],
    [url(""), "https://elsewhere.test/", "link", "https://elsewhere.test/", false],
    [url(""), url("owl"), "moved", url("old"), false],
    [url(""), url("owl"), "twin", "http://www.birds.test/owl", false],
  ]);
  expect(await web.anchors()).toEqual({ [url("owl")]: { copy: 1, moved: 1, twin: 1 } });
  expect(Object.keys(await web.ranks()).sort()).toEqual([url(""), url("owl")]);
});
