import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { anchors, page, testIndex } from "./support.js";

describe("words", () => {
  test("names with signs are words of their own", async () => {
    const { found } = await testIndex([
      page("1", "F# notes", "F# notes"),
      page("2", "F notes", "F notes"),
      page("3", "G++ notes", "G++ notes"),
    ]);
    expect(found("f#")).toEqual(["1"]);
    expect(found("g++")).toEqual(["3"]);
    expect([found("Ｆ＃"), found("ｇ＋＋")]).toEqual([["1"], ["3"]]);
    expect(found("f notes")[0]).toBe("2");
  });

  test("an identifier is found whole and by its parts", async () => {
    const { found } = await testIndex([
      page("1", "", "Call river.bank.measure with water_level or maxFlowRate."),
      page("2", "", "A bank by the river: measure the water, its level, max flow and rate."),
    ]);
    for (const whole of ["river.bank.measure", "water_level", "maxFlowRate", "MAXFLOWRATE"])
      expect(found(whole)[0]).toBe("1");
    for (const part of ["bank", "level", "flow"]) expect(found(part).sort()).toEqual(["1", "2"]);
    expect(found("flow_level")).toHaveLength(2);
  });

  test("Norwegian is found by either of its codes", async () => {
    const { found } = await testIndex([page("1", "", "fjord", { language: "no" }), page("2", "", "fjord")]);
    for (const code of ["no", "nb", "nb-NO"]) expect(found(`fjord lang:${code}`)).toEqual(["1"]);
  });

  test("case, accents, ligatures and width are folded", async () => {
    const { found, search } = await testIndex([
      page("1", "", "Le cœur de la forêt, Straße, ＲＩＶＥＲ", { language: "fr" }),
    ]);
    for (const q of ["coeur", "CŒUR", "foret", "fore\u0302t", "strasse", "river"])
      expect(found(q, { verbatim: true })).toEqual(["1"]);
    expect(search("foret").hits[0].snippet).toContain("<mark>forêt</mark>");
  });

  test("each page is stemmed in its own language, and the typed form comes first", async () => {
    const { found } = await testIndex([
      page("1", "", "fishing boat"),
      page("2", "", "fished boat"),
      page("3", "", "die Häuser", { language: "de" }),
      page("4", "", "новые книги", { language: "ru" }),
      page("5", "", "una casa", { language: "it" }),
      page("6", "", "a cas number"),
    ]);
    expect(found("fishing")).toEqual(["1", "2"]);
    expect(found("fished")).toEqual(["2", "1"]);
    expect(found("haus")).toEqual(["3"]);
    expect(found("книга")).toEqual(["4"]);
    expect(found("case")).toEqual(["5"]);
  });

  test.each([
    ["春天的河水流得很快", ["河水", "水流得", "河", '"河水流"']],
    ["川の水はとても冷たいです", ["冷たい", "とても"]],
    ["강물이 빠르게 흐른다", ["강물", "흐른다"]],
    ["แม่น้ำไหลเร็วมาก", ["แม่น้ำ", "เร็ว"]],
  ])("text without spaces is found from anywhere: %s", async (text, queries) => {
    const { search } = await testIndex([page("1", "", text), page("2", "", "山上有雪")]);
    for (const q of queries) {
      expect(search(q).hits).toMatchObject([
        { completeness: 1, snippet: expect.stringContaining(`<mark>${q.replaceAll('"', "")}</mark>`) },
      ]);
    }
  });

  test("a word that only links use finds their target before the page that has the link", async () => {
    const { found } = await testIndex([
      page("1", "High water", "04:10 16:30"),
      anchors("1", ["tides", "tides today"]),
      page("2", "Links", "See the tides today"),
    ]);
    expect(found("tides")).toEqual(["1", "2"]);
    expect(found("today")).toEqual(["1", "2"]);
  });
});

describe("stop words and relaxing", () => {
  test("a question finds the pages with all its words, then those with some, and says what they lack", async () => {
    const { search } = await testIndex([
      page("all", "Notes", `${"Other matters fill this page. ".repeat(60)} A kayak can weigh little.`),
      page("some", "Kayak", "Kayak, kayak, kayak"),
      page("none", "Weather", "How much does it rain in a day"),
    ]);
    const { hits, total } = search("how much does a kayak weigh");
    expect(total).toBe(2);
    expect(hits).toMatchObject([
      { title: "Notes", completeness: 1, missing: [] },
      { title: "Kayak", missing: ["weigh"] },
    ]);
    expect(hits[1].completeness).toBeLessThan(1);
  });

  test("the least telling word goes first", async () => {
    const common = [1, 2, 3, 4].map((n) => page(`w${n}`, "", "water"));
    const { found } = await testIndex([...common, page("rare", "", "weir")]);
    expect(found("water weir")[0]).toBe("rare");
  });

  test("stop words count where they are the point", async () => {
    const { found } = await testIndex([
      page("1", "Play", "She asked whether to be or not to be there."),
      page("2", "Notes", "Not to worry: be early or be late, to be sure, or not."),
      page("3", "The with clause", "A clause."),
      page("4", "The from clause", "A clause."),
    ]);
    expect(found("to be or not to be")[0]).toBe("1");
    expect(found("with")).toEqual(["3"]);
    expect(found("with clause")[0]).toBe("3");
    expect(found("from clause")[0]).toBe("4");
  });

  test("in a sentence, the pages with a quotation lead and the others follow", async () => {
    const { search } = await testIndex([page("1", "Has", "slack water"), page("2", "Lacks", "water tide slack kayak")]);
    expect(search('when in the tide is there "slack water" for a kayak').hits).toMatchObject([
      { title: "Has", missing: ["tide", "kayak"] },
      { title: "Lacks", missing: ["slack water"] },
    ]);
    expect(search('tide "slack water" kayak').total).toBe(1);
  });

  test("two words also find them written as one", async () => {
    const { search } = await testIndex([page("1", "", "the towpath")]);
    expect(search("tow path").hits).toMatchObject([{ completeness: 1 }]);
  });

  test("another language's stop words are dropped only from a query in that language", async () => {
    const { search } = await testIndex([page("1", "", "Brücke Fluss", { language: "de" }), page("2", "", "cast")]);
    expect(search("die Brücke über den Fluss").hits[0].missing).toEqual([]);
    expect(search("die cast").hits[0].missing).toEqual(["die"]);
  });
});

describe("operators", () => {
  const day = (date) => Date.parse(date);
  const pages = [
    page("https://a.test/docs/1", "Heron", "the heron waits", { publishedAt: day("2020-03-01") }),
    page("https://www.a.test/2", "Birds", ["heron on the", "heron waiting"], {
      fileType: "pdf",
      publishedAt: day("2022-03-01"),
    }),
    page("https://b.test:8443/3", "Reiher", "heron egret", { language: "de", country: "DE" }),
    page("https://ba.test/4", "Egret", "egret alone", { country: "GB" }),
  ];

  test.each([
    ['"the heron"', "1"],
    ["“heron waits”", "1"],
    ['"heron waiting', "2"],
    ['27" waits heron 32"', "123"],
    ['"waits heron"', ""],
    ['"unheard" heron', ""],
    ["heron -egret", "12"],
    ['heron -"the heron"', "23"],
    ["waits OR alone", "124"],
    ['"the heron" OR "egret alone"', "14"],
    ["intitle:heron", "1"],
    ["egret -intitle:egret", "3"],
    ["site:a.test", "12"],
    ["heron egret site:A.test/docs", "1"],
    ["heron egret site:https://b.test", "3"],
    ["heron egret site:b.test:1", ""],
    ["egret site:b.test OR site:ba.test", "34"],
    ["heron -site:a.test", "3"],
    ["heron lang:DE", "3"],
    ["heron filetype:PDF", "2"],
    ["heron before:2022", "1"],
    ["heron after:2020/3/2", "2"],
    ["alone before:never", "4"],
    ["-alone", "4"],
    ["(site:b.test OR site:ba.test) egret", "34"],
    ["site:a.test, heron", "12"],
    ["heron (site：a.test).", "12"],
    ["waits (-egret:alone)", "1234"],
    ["heron site：b.test", "3"],
    ["(intitle:heron OR intitle:egret)", "14"],
    ["heron -after:2021", "1"],
    ["", ""],
  ])("%s", async (q, expected) => {
    const { found } = await testIndex(pages);
    expect(
      found(q)
        .map((url) => url.at(-1))
        .sort()
        .join(""),
    ).toBe(expected);
  });

  test.each([
    [{ site: "a.test" }, "1"],
    [{ site: "a.test/docs" }, "1"],
    [{ site: "a.test/nothing" }, ""],
    [{ site: "b.test:8443" }, "3"],
    [{ lang: "de-AT" }, "3"],
    [{ country: "gb" }, "124"],
    [{ from: day("2020-03-01"), to: day("2020-03-01") }, "1"],
  ])("the request's filter %o", async (options, expected) => {
    const { found } = await testIndex(pages);
    expect(
      found("heron OR egret", options)
        .map((url) => url.at(-1))
        .sort()
        .join(""),
    ).toBe(expected);
  });

  test("no string is an error", async () => {
    const { search, searcher } = await testIndex(pages);
    const bits = [
      '"',
      "-",
      " ",
      "OR",
      " OR ",
      "site:",
      "intitle:",
      "before:",
      "filetype:",
      "heron",
      "constructor",
      "__proto__",
      "\ud800",
      "河",
      ".",
      "/",
      "%",
      "2020",
    ];
    const part = fc.oneof(fc.constantFrom(...bits), fc.string({ unit: "binary", maxLength: 4 }));
    fc.assert(
      fc.property(fc.array(part, { maxLength: 12 }), (parts) => {
        const { hits, total } = search(parts.join(""), { explain: true, facets: true });
        expect(hits).toHaveLength(total);
        for (const { score } of hits) expect(score).toBeGreaterThan(0);
        expect(searcher.suggest(parts.join(""), { limit: 3, privileged: false }).length).toBeLessThanOrEqual(3);
      }),
      { numRuns: 2000 },
    );
  });

  test("a query of hundreds of words is answered from those that fit", async () => {
    const words = Array.from({ length: 300 }, (_, n) => `w${n}`).join(" ");
    const { found } = await testIndex([page("1", "", words), page("2", "", "w1 w2")]);
    expect(found(words)).toEqual(["1"]);
    expect(found(`"${words}"`)).toEqual(["1"]);
  });
});

describe("typos and suggestions", () => {
  const pages = [
    page("1", "Navigation lights", "Navigation on the estuary, running by night"),
    page("2", "Navy", "The estuary and its navigation"),
    page("3", "Odd", "An estuery, as one writer has it"),
  ];

  test.each([
    "navigaton",
    "nvaigation",
    "mavigation",
    "avigation",
    "anvigation",
    "nevigation",
    "nvigation",
    "xnavigation",
    "naviggatoin",
  ])("%s is corrected, and the answer says so", async (typo) => {
    const { search } = await testIndex(pages);
    expect(search(`${typo} lang:en`)).toMatchObject({ total: 2, searched_for: "navigation lang:en" });
  });

  test("a rare word, a quoted word and a verbatim search are left alone", async () => {
    const { found, search } = await testIndex(pages);
    expect(found("estuery")).toEqual(["3"]);
    expect(search('"navigaton"')).toEqual({ total: 0, qdf: 0, hits: [] });
    expect(found("navigaton", { verbatim: true })).toEqual([]);
  });

  test("suggestions come from words and titles", async () => {
    const { searcher } = await testIndex(pages);
    const suggest = (q) => searcher.suggest(q, { limit: 5, privileged: false });
    expect(suggest("nav").sort()).toEqual(["Navigation lights", "navigation", "navy"]);
    expect(suggest("navigation li")).toEqual(["Navigation lights"]);
    expect(suggest("night runni")).toEqual(["night running"]);
    expect(suggest("estu")).toEqual(["estuary", "estuery"]);
    expect(suggest(" ")).toEqual([]);
  });

  test("a suggestion suits the words before it", async () => {
    const { searcher } = await testIndex([
      ...["a", "b", "c"].map((name) => page(name, "", "the tides")),
      page("d", "", "green timber"),
    ]);
    expect(searcher.suggest("ti", { limit: 1, privileged: false })).toEqual(["tides"]);
    expect(searcher.suggest("green ti", { limit: 1, privileged: false })).toEqual(["green timber"]);
  });

  test("synonyms work both ways, for words and phrases, and the typed word leads", async () => {
    const synonyms = [
      ["brook", "stream"],
      ["nyc", "New York"],
    ];
    const { found, search } = await testIndex(
      [
        page("1", "", "a brook"),
        page("2", "", "a stream"),
        page("3", "", "New York ferry"),
        page("4", "", "York minster"),
      ],
      { synonyms },
    );
    expect(found("brooks")).toEqual(["1", "2"]);
    expect(found("stream")).toEqual(["2", "1"]);
    expect(search("nyc").hits).toMatchObject([
      { completeness: 1, snippet: "<mark>New</mark> <mark>York</mark> ferry" },
    ]);
  });
});

describe("queries as people paste them", () => {
  test("an option or a negative number excludes nothing", async () => {
    const { found } = await testIndex([page("1", "", "gauge -m reads -1 when dry"), page("2", "", "gauge reads")]);
    expect([found("gauge -m")[0], found("gauge reads -1.")[0], found('gauge -"m"')]).toEqual(["1", "1", ["2"]]);
  });

  test("a name of the asker's own in an error message is only missing", async () => {
    const { search, found } = await testIndex([page("1", "", "duplicate key violates unique constraint")]);
    expect([found('unique key "public.otters" is duplicate'), found('what is the key "otters"')]).toEqual([["1"], []]);
    expect(search('duplicate key violates constraint "otters_pkey"').hits).toMatchObject([
      { missing: ["otters_pkey"] },
    ]);
  });

  test("the parts of a longer name are found with their snippet", async () => {
    const { search } = await testIndex([
      page("2", "", ["Other matters fill this page. ".repeat(40), "It throws NullPointerException."]),
    ]);
    expect(search("PointerException").hits[0].snippet).toContain("<mark>NullPointerException</mark>");
  });

  test("a part of a dotted name is no proof of another language", async () => {
    const { search } = await testIndex([
      page("1", "", "import os and os.path"),
      page("2", "", "os rios", { language: "pt" }),
    ]);
    expect(search("import os, os.path").hits[0].snippet).toContain("<mark>os</mark>");
  });

  test("a word that asks for news is no typo, and a filter's value is not completed", async () => {
    const { search, searcher } = await testIndex([page("1", "", "latent weir")]);
    expect([search("latest weir").searched_for, search("latemt weir").searched_for]).toEqual([
      undefined,
      "latent weir",
    ]);
    expect(searcher.suggest("weir lang:la", { limit: 5, privileged: false })).toEqual([]);
  });

  test("synonyms hold beside OR", async () => {
    const { found } = await testIndex([page("1", "", "creek"), page("2", "", "ferry")], {
      synonyms: [["brook", "creek"]],
    });
    expect(found("brook OR ferry").sort()).toEqual(["1", "2"]);
  });

  test("the snippet of a phrase shows the phrase", async () => {
    const filler = "Other matters fill this page. ".repeat(40);
    const { search } = await testIndex([
      page("1", "", [
        { text: "Water that is slack", role: "heading", level: 1 },
        filler,
        "Wait for slack water.",
        filler,
        "A heron.",
      ]),
    ]);
    expect(search('"other matters" heron').hits[0].snippet).toContain("<mark>heron</mark>");
    expect(search('"slack water"').hits[0].snippet).toContain("<mark>slack</mark> <mark>water</mark>");
  });
});
