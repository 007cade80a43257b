import { describe, expect, test } from "vitest";
import { anchors, page, standing, testIndex } from "./support.js";

const heading = (text, fragment) => ({ text, fragment, role: "heading", level: 2 });
const filler = (count) => Array.from({ length: count }, (_, n) => `Paragraph ${n} says nothing much about anything.`);
const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));

describe("order", () => {
  const text = "The sluice holds back water.";

  test.each([
    ["a title", page("1", "Sluice", text)],
    ["a heading", page("1", "", [heading("Sluice", "s"), text])],
    ["a defined term", page("1", "", [{ text: "class Sluice(width)", role: "definition" }, text])],
    ["an address", page("sluice", "", text)],
  ])("%s counts for more than the body", async (_, labelled) => {
    const { search } = await testIndex([labelled, page("2", "", [text, "Open the sluice."])]);
    expect(search("sluice").hits[0].url).toBe(labelled.url);
  });

  test.each([
    ["anchors", [anchors("1", ["sluice"])], {}],
    ["link rank", [standing("1", { authority: 8 })], {}],
    ["trust", [standing("1", { trust: 1 })], {}],
    ["spam", [standing("2", { spam: 0.5 })], {}],
    ["slowness", [page("2", "", text, { fetchMs: 6000 })], {}],
    ["a boost", [], { boosts: [{ pattern: "/1$", factor: 2 }] }],
    ["burying", [], { boosts: [{ pattern: "river.test/2", factor: 0.5 }] }],
  ])("of two like pages, %s decides", async (_, records, settings) => {
    const { search, found } = await testIndex([page("1", "", text), page("2", "", text), ...records], settings);
    expect(found("sluice")).toEqual(["1", "2"]);
    const [first, second] = search("sluice").hits;
    expect(first.score).toBeGreaterThan(second.score);
  });

  test("words side by side and in order lead", async () => {
    const { found } = await testIndex([
      page("apart", "", "a gate b c d e f g h i j k flood"),
      page("turned", "", "a gate flood b c d e f g h i j k"),
      page("inOrder", "", "a flood gate b c d e f g h i j k"),
    ]);
    expect(found("flood gate")).toEqual(["inOrder", "turned", "apart"]);
  });

  test("a word in capitals prefers the pages that write it so", async () => {
    const { found } = await testIndex([page("1", "", "a MERGE b"), page("2", "", "a merge b")]);
    expect([found("MERGE")[0], found("merge")[0]]).toEqual(["1", "2"]);
  });

  test("it finds them among many that say the word more often in small letters", async () => {
    const others = many(40, (n) => page(`${n}`, "", "ask who comes and who goes"));
    const { found } = await testIndex([page("agency", "", "a report by the WHO says so"), ...others]);
    expect(found("WHO")[0]).toBe("agency");
  });

  test("a word at a bookmark leads, though not ahead of a heading, nor where everything has a bookmark", async () => {
    const marked = (text) => ({ text, bookmarks: [-1] });
    const { found } = await testIndex([
      page("heading", "", [...filler(9), heading("How to open a sluice", "s")]),
      page("marked", "", [...filler(9), marked(text)]),
      page("twice", "", [text, ...filler(8), text]),
      page(
        "everywhere",
        "",
        [...filler(9), text].map((each) => ({ text: each, bookmarks: [-1, 10, 20] })),
      ),
    ]);
    expect(found("sluice")).toEqual(["heading", "marked", "twice", "everywhere"]);
  });

  test("one site does not crowd out another that answers as well", async () => {
    const { found } = await testIndex([
      ...many(40, (n) => page(`${n}`, "", text)),
      page("https://b.test/", "", `${text} Yes.`),
    ]);
    expect(found("sluice").slice(0, 2)).toContain("https://b.test/");
  });

  test("a country's own pages lead, and a page of results is full", async () => {
    const others = many(40, (n) => page(`de${n}`, "Sluice", text, { country: "DE" }));
    const { found } = await testIndex([...others, page("any", "", text), page("gb", "", text, { country: "GB" })]);
    expect(found("sluice", { country: "GB" })).toEqual(["gb", "any"]);
  });

  test("by date, the newest lead and a date to come is none", async () => {
    const dated = [
      ["old", 1e12],
      ["new", 1.5e12],
      ["future", 9e12],
    ];
    const { found } = await testIndex(dated.map(([name, publishedAt]) => page(name, "", text, { publishedAt })));
    expect(found("sluice", { sort: "date" })).toEqual(["new", "old", "future"]);
  });
});

describe("hits", () => {
  test("the snippet is the best passage of a long page, escaped, with a link to its section", async () => {
    const blocks = [
      "A barge.",
      ...filler(400),
      heading("Going up", "going up"),
      "Open <the> paddle & the barge rises.",
    ];
    const { search } = await testIndex([page("1", "Locks", [...blocks, ...filler(100)])]);
    expect(search("barge paddles").hits[0]).toMatchObject({
      snippet: expect.stringContaining("Open &lt;the&gt; <mark>paddle</mark> &amp; the <mark>barge</mark> rises."),
      section: { title: "Going up", url: "https://river.test/1#going%20up" },
    });
  });

  test("a phrase is found after hundreds of each of its words", async () => {
    const { found } = await testIndex([page("1", "", `${"tide and turn and ".repeat(900)} tide turn`)]);
    expect([found('"tide turn"'), found('"turn tide"')]).toEqual([["1"], []]);
  });

  test("pages of results never repeat or skip a page, and scores never rise", async () => {
    const { search } = await testIndex(many(47, (n) => page(`${n}`, "", `${"tide ".repeat(n % 5)} ebb ${n % 3} flow`)));
    const paged = many(7, (n) => search("ebb flow tide", { offset: 7 * n, limit: 7 }).hits).flat();
    expect(paged).toEqual(search("ebb flow tide", { limit: 47 }).hits);
    expect(new Set(paged.map(({ url }) => url)).size).toBe(47);
    expect(paged.map(({ score }) => score)).toEqual(paged.map(({ score }) => score).sort((a, b) => b - a));
  });

  test("an explanation adds up", async () => {
    const { search } = await testIndex(
      [
        page("1", "Ebb", "ebb and flow, to be", { fetchMs: 3000 }),
        page("2", "", "ebb"),
        standing("1", { authority: 4 }),
      ],
      { boosts: [{ pattern: "/1", factor: 3 }] },
    );
    const check = ({ value, parts }) => {
      if (parts) expect(parts.reduce((sum, part) => sum + check(part), 0)).toBeCloseTo(value, 9);
      return value;
    };
    const hits = ["ebb flow", "to be", "ebb"].flatMap((q) => search(q, { explain: true }).hits);
    expect(hits).toHaveLength(5);
    for (const hit of hits) expect(check(hit.explanation)).toBe(hit.score);
  });

  test("facets count every match", async () => {
    const { search } = await testIndex([
      ...many(3, (n) => page(`${n}`, "", "ebb")),
      page("https://b.test/", "", "ebb", { language: "de" }),
    ]);
    const counts = (...pairs) => pairs.map(([value, count]) => ({ value, count }));
    expect(search("ebb", { facets: true, limit: 1 }).facets).toEqual({
      site: counts(["river.test", 3], ["b.test", 1]),
      language: counts(["en", 3], ["de", 1]),
    });
  });
});
