import { load } from "cheerio";
import { expect, test } from "vitest";
import { Unavailable } from "../../platform/errors.js";
import { ADMIN, hit, startApp } from "./app.js";

const MARKUP = `"'><img src=x onerror=alert(1)></title><script>alert(1)</script>`;

async function shown(path, result, settings = {}) {
  const app = await startApp(settings, { search: () => ({ total: 1, qdf: 0, hits: [hit()], ...result }) });
  const answer = await app.get(path);
  return { ...answer, $: load(answer.text), asked: app.seen.searches[0] };
}

test("crawled and typed text stays text, and a crawled address is never a script", async () => {
  const url = "javascript:alert(1)";
  const crawled = { url, title: MARKUP, snippet: MARKUP, language: MARKUP, missing: [MARKUP] };
  const facet = [{ value: MARKUP, count: 1 }];
  const { $, headers } = await shown(`/?${new URLSearchParams({ q: MARKUP, site: MARKUP })}`, {
    hits: [hit({ ...crawled, section: { title: MARKUP, url } })],
    searched_for: MARKUP,
    facets: { site: facet, language: facet },
  });
  expect($("[onerror], script:not([src]), a[href^=javascript]")).toHaveLength(0);
  expect([$(".hits h2").text(), $(".snippet").text(), $("[type=search]").val()]).toEqual([MARKUP, MARKUP, MARKUP]);
  expect(headers["content-security-policy"]).toMatch(/default-src 'none'; script-src 'self';.*frame-ancestors 'none'/);
});

test("a result shows its age, its section, its missing words and the correction", async () => {
  const published_at = new Date(Date.now() - 3.5 * 3_600_000).toISOString();
  const section = { title: "Holts", url: "https://rivers.test/otters#holts" };
  const hits = [hit({ fresh: true, published_at, section, missing: ["dens"] })];
  const { $ } = await shown("/?q=oter+dens", { hits, searched_for: "otter dens" });
  expect($("time.fresh").text()).toBe("New · 3 hours ago");
  expect($("a:contains(Holts)").attr("href")).toBe(section.url);
  expect($(".hits s").text()).toBe("dens");
  expect($(".correction").text()).toContain("Searched instead for otter dens");
  expect($(".correction span a").attr("href")).toBe("./?q=oter+dens&verbatim=1");
});

test.each([
  ["otter dens", "dens", 'otter dens "dens"'],
  ["otter mink OR stoat", "mink OR stoat", undefined],
  ["where do the otters of the upper river make dens", "dens", undefined],
])("%s, with %s missing, offers the search %s", async (q, word, insisting) => {
  const { $ } = await shown(`/?${new URLSearchParams({ q })}`, { hits: [hit({ missing: [word] })] });
  const link = $("a:contains(Must include)").attr("href");
  expect(link && new URLSearchParams(link.split("?")[1]).get("q")).toBe(insisting);
});

test("a snippet does not repeat the title, unless the title starts its sentence", async () => {
  const snippets = ["<mark>Otters</mark> &amp; mink · Both swim.", "Otters &amp; mink both swim."];
  const { $ } = await shown("/?q=otters", {
    hits: snippets.map((snippet) => hit({ title: "Otters & mink", snippet })),
  });
  expect(
    $(".snippet")
      .toArray()
      .map((each) => $(each).text()),
  ).toEqual(["Both swim.", "Otters & mink both swim."]);
  expect($("h2 mark").text()).toBe("Otters");
});

test("paging keeps the filters, and each filter can be removed", async () => {
  const { $, asked } = await shown("/?q=otter&site=rivers.test:81&lang=de&country=&page=3", { total: 35 });
  expect(asked).toMatchObject({ offset: 20, site: "rivers.test:81", lang: "de" });
  expect($("[rel=next]").attr("href")).toBe("./?q=otter&lang=de&site=rivers.test%3A81&page=4");
  expect($(".paging a").last().prev().text()).toBe("4");
  expect($(".chip:contains(German)").attr("href")).toBe("./?q=otter&site=rivers.test%3A81");
});

test("an empty result and a bad parameter each say what to do", async () => {
  const empty = await shown("/?q=otter&past=day", { total: 0, hits: [] });
  expect(empty.$("a:contains(without the filters)").attr("href")).toBe("./?q=otter");
  const bad = await shown("/?q=otter&from=yesterday");
  expect([bad.status, bad.$("[type=search]").val()]).toEqual([400, "otter"]);
  expect(bad.$("main").text()).toContain("from: expected a date");
});

test("the OpenSearch description names the public address", async () => {
  const { text } = await shown("/opensearch.xml", {}, { public_url: "https://rivers.test/find", title: "R & D" });
  const $ = load(text, { xml: true });
  expect($("ShortName").text()).toBe("R & D");
  expect($("Url").attr("template")).toBe("https://rivers.test/find/?q={searchTerms}");
  expect((await shown("/opensearch/suggest?q=ot")).json).toEqual(["ot", ["otters"]]);
});

test("a stranger's forwarding header does not change the address that pages give out", async () => {
  const headers = { "x-forwarded-host": "other.test", "x-forwarded-proto": "https" };
  expect((await (await startApp()).get("/opensearch.xml", headers)).text).not.toContain("other.test");
  const proxied = await startApp({ trusted_proxies: ["127.0.0.1"] });
  expect((await proxied.get("/opensearch.xml", headers)).text).toContain("https://other.test/?q=");
});

test("only the pages' own files are served", async () => {
  const { get } = await startApp();
  expect((await get("/assets/style.css")).headers["content-type"]).toContain("text/css");
  for (const path of ["../routes.ts", "..%2Froutes.ts", "%2e%2e/%2e%2e/%2e%2e/package.json", "console", "%00"]) {
    expect((await get(`/assets/${path}`)).status).toBe(404);
  }
  expect((await get("/assets/style.css", { "if-match": '"other"' })).status).toBe(412);
  expect((await get("/assets/style.css", { range: "bytes=99999999-" })).status).toBe(416);
});

test("the submit form keeps its address when the stores are down", async () => {
  const { send } = await startApp({}, { operations: { submit: () => Promise.reject(new Unavailable("down")) } });
  const { status, text } = await send("POST", "/submit", {}, "url=https://rivers.test/a");
  expect([status, load(text)("[name=url]").val()]).toEqual([503, "https://rivers.test/a"]);
});

test("the home page shows only public news, and does without it when it fails", async () => {
  const story = { url: "javascript:alert(1)", title: MARKUP, source: MARKUP, published_at: new Date().toISOString() };
  const news = async (_limit, privileged) => ({
    stories: privileged ? [] : [story],
    trending: [{ word: "a&b", qdf: 1 }],
  });
  const $ = load((await (await startApp({}, { desk: { news } })).get("/", ADMIN)).text);
  expect([$(".news li a").text(), $(".news li a").attr("href")]).toEqual([MARKUP, "#"]);
  expect($(".words a").attr("href")).toBe("./?q=a%26b");
  const failing = await startApp({}, { desk: { news: () => Promise.reject(new Error("down")) } });
  expect(await failing.get("/")).toMatchObject({ status: 200, text: expect.not.stringContaining("Latest") });
});

test("paging, the feed and a refusal all keep a search's filters", async () => {
  const filters = { q: "otter", site: "rivers.test", from: "2024-03-31T05:00:00.000Z", to: "2024-04-02" };
  const path = `/?${new URLSearchParams(filters)}`;
  const parametersIn = (link) => Object.fromEntries(new URLSearchParams(link.split("?")[1]));
  const { $ } = await shown(path, { total: 30, hits: [hit({ published_at: "2024-04-01T00:00:00Z" })] });
  expect(parametersIn($("[rel=next]").attr("href"))).toEqual({ ...filters, page: "2" });
  expect(parametersIn($(".follow a").attr("href"))).toEqual(filters);
  const feed = await shown(`/${$(".follow a").attr("href")}`);
  expect(feed.asked).toMatchObject({ verbatim: true, sort: "date" });
  expect(parametersIn(feed.$("link[rel=alternate]").attr("href"))).toEqual(filters);
  const refused = await shown(`${path}&page=101`);
  expect([refused.status, parametersIn(`?${refused.$("form.search").serialize()}`)]).toEqual([400, filters]);
});

test("a doubled slash is not found, and an empty order or a time without seconds is taken", async () => {
  const { get } = await startApp();
  expect((await get("//?q=otter")).status).toBe(404);
  expect((await get("/v1/search?q=otter&sort=&from=2024-03-31T08:00Z")).status).toBe(200);
});
