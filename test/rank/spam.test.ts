import { describe, expect, test } from "vitest";
import { block, dice, page, prose, redirect, testWeb, times, traits } from "./web.js";

const [HONEST, TARGET, LIBRARY] = ["honest", "target", "library"].map((name) => `https://${name}.example/`);
const keyword = (to, rest = {}) => ({ to, text: "owl boxes", ...rest });
const fans = times(3, (at) => page(`https://fan${at}.example/`, [keyword(HONEST)]));
const honestWeb = [page(HONEST), page(LIBRARY, [fans[0].url, fans[1].url]), ...fans];

/** 1,000 pages that each link to `to`, and to the farm pages that `others` numbers. */
function farm({ to = TARGET, hosts = 100, host = (at) => `farm${at}.example`, words = 150, ...shape }) {
  const address = (at) => `https://${host((at % 1000) % hosts)}/${at % 1000}`;
  return times(1000, (at) =>
    page(address(at), [keyword(to, { inMenu: shape.inMenu }), ...(shape.others?.(at) ?? []).map(address)], {
      text: prose(at, words),
    }),
  );
}

const roll = dice("farm");
const FARMS = {
  "a star": {},
  "a star of one-page hosts": { hosts: 1000 },
  "a ring of thin pages": { words: 20, others: (at) => [at + 1] },
  "a mesh": { hosts: 50, others: () => times(6, () => roll(1000)) },
  "footers on ten hosts": { hosts: 10, inMenu: true, others: (at) => [at + 10] },
  subdomains: { host: (at) => `farm${at}.target.example`, others: (at) => [at + 1] },
  "loopback addresses": { host: (at) => `127.0.1.${at}:8080` },
};

describe.each([
  ["no trusted site", []],
  ["a trusted site", [LIBRARY]],
])("with %s", (_, trustedScopes) => {
  test.each(Object.entries(FARMS))("%s cannot lift its target above an honest page", async (_, shape) => {
    const web = await testWeb();
    const pages = farm(shape);
    const urls = pages.map(({ url }) => url);
    const hub = page("https://hub.example/", urls);
    await web.rank([...honestWeb, ...pages, hub, page(TARGET, urls.slice(0, 50))], { trustedScopes });
    const [ranks, standings, anchors] = [await web.ranks(), await web.standings(), await web.anchors()];
    expect(ranks[TARGET].pagerank).toBeGreaterThan(10 * ranks[HONEST].pagerank);
    expect(standings[TARGET].authority).toBeLessThan(standings[HONEST].authority);
    expect(anchors[TARGET]?.["owl boxes"] ?? 0).toBeLessThan(anchors[HONEST]["owl boxes"]);
    expect(honestWeb.map(({ url }) => standings[url].spam)).toEqual(honestWeb.map(() => 0));
  });

  test.each(Object.entries(FARMS).slice(0, 4))("%s cannot sink an honest page by linking to it", async (_, shape) => {
    const web = await testWeb();
    const standing = async () => {
      const [standings, anchors] = [await web.standings(), await web.anchors()];
      return { ...standings[HONEST], lead: standings[HONEST].authority / standings[TARGET].authority, anchors };
    };
    await web.rank([...honestWeb, page(TARGET)], { trustedScopes });
    const before = await standing();
    await web.rank(farm({ ...shape, to: HONEST }), { trustedScopes });
    const after = await standing();
    expect([after.spam, after.trust]).toEqual([0, before.trust]);
    expect(after.lead).toBeGreaterThan(2);
    expect(after.anchors[HONEST]["owl boxes"]).toBeGreaterThanOrEqual(before.anchors[HONEST]["owl boxes"]);
  });
});

test("thin farm pages are spam, also behind a redirect, and so is a target that links back to them", async () => {
  const web = await testWeb();
  const pages = farm({ words: 20, to: "https://short.example/" });
  const back = pages.slice(0, 5).map(({ url }) => url);
  const misled = page("https://misled.example/", [pages[0].url, ...fans.map(({ url }) => url)]);
  await web.rank([...honestWeb, ...pages, redirect("https://short.example/", TARGET), page(TARGET, back), misled]);
  const standings = await web.standings();
  expect([pages[500].url, TARGET, misled.url].map((url) => standings[url].spam > 0.5)).toEqual([true, true, false]);
  expect((await web.anchors())[TARGET]).toBeUndefined();
});

test("a few links to spam are forgiven among many to sites that were not crawled", async () => {
  const web = await testWeb();
  const stuffed = times(3, (at) => page(`https://stuffed${at}.example/`, [], { text: `cheap box${at} `.repeat(80) }));
  const bad = stuffed.map(({ url }) => url);
  const inSite = times(100, (at) => `${TARGET}${at}`);
  const elsewhere = times(100, (at) => `https://uncrawled${at}.example/`);
  const hops = [...bad, ...fans.map(({ url }) => url)].map((to, at) => redirect(`${LIBRARY}go/${at}`, to));
  const linking = [
    page(HONEST, [...bad, ...elsewhere]),
    page(TARGET, [...bad, ...inSite]),
    page(
      LIBRARY,
      hops.map(({ url }) => url),
    ),
  ];
  await web.rank([...stuffed, ...fans, ...hops, ...linking]);
  const standings = await web.standings();
  expect(linking.map(({ url }) => standings[url].spam > 0.5)).toEqual([false, true, false]);
});

test("with a trusted site named, a farm gains nothing by stacking small crowds", async () => {
  const web = await testWeb();
  const address = (at) => (at === 0 ? TARGET : `https://tier${at}.example/`);
  const tiers = times(1000, (at) => page(address(at + 1), [keyword(address(Math.floor(at / 10)))]));
  await web.rank([...honestWeb, ...tiers, page(TARGET)], { trustedScopes: [LIBRARY] });
  const standings = await web.standings();
  expect(standings[TARGET].authority).toBeLessThanOrEqual(standings[HONEST].authority);
});

test("a link exchange earns a penalty and no authority, and a directory that links back earns none", async () => {
  const web = await testWeb();
  const traders = times(20, (at) => `https://trader${at}.example/`);
  const members = times(20, (at) => `https://member${at}.example/`);
  await web.rank([
    ...traders.map((url) => page(url, traders)),
    ...members.map((url) => page(url, [LIBRARY])),
    page(LIBRARY, members),
    page(HONEST),
  ]);
  const standings = await web.standings();
  expect(standings[traders[0]]).toMatchObject({ spam: 0.25, authority: standings[HONEST].authority });
  expect([standings[LIBRARY].spam, standings[members[0]].spam]).toEqual([0, 0]);
});

async function expectAllBelieved(pages) {
  const web = await testWeb();
  await web.rank(pages);
  const [ranks, standings] = [await web.ranks(), await web.standings()];
  for (const { url } of pages) {
    expect(ranks[url].spam).toBe(0);
    expect(Math.abs(Math.log2(standings[url].authority / (ranks[url].pagerank * pages.length)))).toBeLessThan(0.26);
  }
}

test.each([
  ["one domain", (at) => `team${at}.acme.example`],
  ["private names", (at) => `team${at}.corp`],
  ["private addresses", (at) => `10.0.0.${at}`],
])("an intranet of interlinked hosts on %s keeps all its links", async (_, host) => {
  const roll = dice("intranet");
  const address = (team, at = 0) => `http://${host(team)}/${at}`;
  const menu = times(30, (team) => ({ to: address(team), inMenu: true }));
  const links = () => [...menu, address(0, roll(20)), ...times(2, () => address(roll(30), roll(20)))];
  await expectAllBelieved(times(600, (at) => page(address(at % 30, Math.floor(at / 30)), links(), { text: "Rota" })));
});

test("a citation graph over many hosts keeps all its links", async () => {
  const roll = dice("citations");
  const address = (at) => `https://paper${at}.example/`;
  const cited = [0];
  const papers = times(1500, (at) => {
    const references = times(4, () => cited[roll(cited.length)]);
    cited.push(at, ...references);
    return page(address(at), references.map(address), { text: prose(at, 40) });
  });
  await expectAllBelieved(papers);
});

test("a stuffed page is spam and gives no anchors, unless it is trusted", async () => {
  const web = await testWeb();
  await web.rank([page(TARGET, [keyword(HONEST)], { text: "cheap owl boxes ".repeat(50) }), page(HONEST)]);
  expect([(await web.standings())[TARGET].spam, await web.anchors()]).toEqual([1, {}]);
  await web.rank([], { trustedScopes: [TARGET] });
  expect([(await web.standings())[TARGET].spam, Object.keys(await web.anchors())]).toEqual([0, [HONEST]]);
});

test.each([
  ["a repeated phrase", { text: `${prose(1, 40)} ${"Cheap owl boxes, ".repeat(40)}` }],
  ["a list of variants", { text: times(60, (at) => `${prose(at, 1)} owl boxes`).join(", ") }],
  ["the title, line after line", { title: "Owl boxes", blocks: times(60, () => block("owl boxes")) }],
  ["Chinese", { text: "便宜手机".repeat(80) }],
  ["hidden text", { text: prose(1, 40), hiddenCharacters: 5000 }],
])("text spam: %s", (_, read) => {
  expect(traits(read).textSpam).toBeGreaterThanOrEqual(0.25);
});

test.each([
  ["a table", { title: "Features", blocks: times(200, (at) => block(at % 3 ? "Yes" : "Not supported")) }],
  ["code", { text: times(80, (at) => `#define REG_${at} (BASE + ${at})`).join(" ") }],
  [
    "dotted names",
    { title: "java.util", blocks: times(80, (at) => block(`java.util.List${at} extends java.util.Map`)) },
  ],
  ["numbers", { text: "0 0 1 0 ".repeat(200) }],
  ["tabs", { text: prose(1, 300), hiddenCharacters: 3000 }],
])("no text spam: %s", (_, read) => {
  expect(traits(read).textSpam).toBe(0);
});
