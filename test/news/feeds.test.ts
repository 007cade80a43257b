import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseFeed } from "../../web/feed.js";
import { configured, crawled, FAST, runJson, startFreshet, TOKEN } from "../support/freshet.js";
import { linksTo, redirectTo } from "../support/pages.js";
import { scratchFolder } from "../support/scratch.js";
import { startSite } from "../support/site.js";
import { addFeeds, ago, article, FEED_LINK, HOUR, MINUTE, newsOf, PATIENTLY, startPublisher } from "./support.js";

const pathsOf = (rows) => rows.map(({ url }) => new URL(url).pathname).sort();
const atom = (entries) => ({ body: `<feed xmlns="http://www.w3.org/2005/Atom">${entries}</feed>` });

test("a feed's words are searchable until its page replaces them, and the page's wishes win", async () => {
  const date = ago(5 * MINUTE);
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const slowPage = (_, response) =>
    held.then(() => response.setHeader("content-type", "text/html").end(article("Ferry sinks", "Divers found it")));
  const wire = await startPublisher(
    [
      { path: "/slow", title: "Ferry sinks", summary: "Gale blamed", date, page: slowPage, guid: "same" },
      { path: "/barred", title: "Ferry memo", date, guid: "same" },
      { path: "/shy", title: "Ferry draft", date, page: '<meta name="robots" content="noindex">Ferry' },
      { path: "/missing", title: "Ferry rumour", date, page: { status: 404 } },
      { path: "/short", title: "Ferry moved", date, page: redirectTo("/long") },
    ],
    { routes: { "/robots.txt": "User-agent: *\nDisallow: /barred", "/long": article("Ferry moved") } },
  );
  const freshet = await startFreshet(FAST);
  await freshet.must("POST", "/v1/sources", { body: { url: wire.feed, kind: "feed" } });
  const published_at = date.toISOString();
  await expect
    .poll(async () => (await freshet.search("gale")).hits, PATIENTLY)
    .toMatchObject([{ url: `${wire.origin}/slow`, title: "Ferry sinks", fresh: true, published_at }]);

  release();
  await freshet.settle();
  expect(await freshet.paths("gale")).toEqual([]);
  expect(await freshet.paths("divers")).toEqual(["/slow"]);
  const { hits } = await freshet.search("ferry");
  expect(pathsOf(hits)).toEqual(["/long", "/slow"]);
  expect(hits).toMatchObject(Array(2).fill({ fresh: true, published_at }));
  expect(wire.asked("/barred")).toBe(0);
  expect(pathsOf((await newsOf(freshet)).stories)).toEqual(["/long", "/slow"]);
  expect(await freshet.sql("SELECT title, source FROM news ORDER BY url")).toEqual([
    { title: "Ferry moved", source: wire.feed },
    { title: "Ferry sinks", source: wire.feed },
  ]);

  const reply = await fetch(`${freshet.url}/v1/search.atom?q=ferry+%3Cb%3E%01`);
  const feed = parseFeed(Buffer.from(await reply.arrayBuffer()), freshet.url, reply.headers.get("content-type"));
  expect(feed.title).toBe("ferry <b> - Freshet");
  expect(feed.items.map(({ publishedAt }) => publishedAt)).toEqual([date.getTime(), date.getTime()]);

  await freshet.stop("SIGKILL");
  const again = await startFreshet(FAST, { data: freshet.data });
  expect((await again.search("divers")).hits).toMatchObject([{ fresh: true }]);
  expect(pathsOf((await newsOf(again)).stories)).toEqual(["/long", "/slow"]);

  await again.must("DELETE", "/v1/sources", { body: { url: wire.feed } });
  await again.settle();
  expect([await again.paths("ferry"), (await newsOf(again)).stories]).toEqual([[], []]);
});

test("only what was published lately is news, and an edit does not make it so", async () => {
  const [old, recent] = [ago(72 * HOUR), ago(HOUR)];
  const updated = (path) =>
    `<entry><title>Thaw</title><link href="${path}"/><updated>${recent.toISOString()}</updated></entry>`;
  const wire = await startPublisher(
    [
      { path: "/old", title: "Thaw of old", date: old },
      { path: "/new", title: "Thaw today", date: recent },
      { path: "/future", title: "Thaw to come", date: ago(-48 * HOUR) },
      { path: "/undated", title: "Thaw at some time" },
      { path: "/self-dated", title: "Thaw by the page", page: article("Thaw by the page", "Mud", recent) },
    ],
    {
      routes: {
        "/atom": atom(updated("/release") + updated("/revised")),
        "/release": article("Thaw release"),
        "/revised": article("Thaw revised", "Ice", old),
      },
    },
  );
  const freshet = await startFreshet(FAST);
  await addFeeds(freshet, wire.feed, `${wire.origin}/atom`);
  const states = async () =>
    Object.fromEntries(
      (await freshet.search("thaw")).hits.map((hit) => [new URL(hit.url).pathname, [hit.published_at, hit.fresh]]),
    );
  const expected = {
    "/old": [old.toISOString(), false],
    "/revised": [old.toISOString(), false],
    "/future": [null, false],
    "/undated": [null, false],
    "/new": [recent.toISOString(), true],
    "/release": [recent.toISOString(), true],
    "/self-dated": [recent.toISOString(), true],
  };
  expect(await states()).toEqual(expected);

  wire.publish({ path: "/old", title: "Thaw of old, corrected", date: ago(0) });
  await addFeeds(freshet, wire.feed);
  await freshet.must("POST", "/v1/reindex");
  await freshet.settle();
  expect(await states()).toEqual(expected);
  expect(await freshet.paths("corrected")).toEqual(["/old"]);
  expect([wire.asked("/old"), wire.asked("/new")]).toEqual([2, 1]);
  expect(pathsOf(await freshet.sql("SELECT url FROM news"))).toEqual(["/new", "/release", "/self-dated"]);
  expect((await freshet.paths("thaw", { sort: "date" })).slice(3, 5).sort()).toEqual(["/old", "/revised"]);
});

test("a site's feeds and news sitemap are discovered, date its pages and let in nothing beyond it", async () => {
  const date = ago(HOUR);
  const elsewhere = await startSite({ "/*": article("Heron elsewhere") }, "127.0.0.2");
  const news = `<news:news><news:title>Heron count</news:title><news:publication_date>${date.toISOString()}</news:publication_date></news:news>`;
  const site = await startPublisher(
    [
      { path: "/linked", title: "Heron nests", date },
      { path: `${elsewhere.origin}/away`, title: "Heron away", date },
    ],
    {
      routes: {
        "/": `${FEED_LINK}${FEED_LINK.replace("/feed", "/comments/feed")}${article("Front")}${linksTo("/linked")}`,
        "/sitemap.xml": `<urlset xmlns:news="http://www.google.com/schemas/sitemap-news/0.9"><url><loc>{origin}/count</loc>${news}</url></urlset>`,
        "/count": article("Heron count"),
      },
    },
  );
  const freshet = await crawled([site.origin]);
  const { hits } = await freshet.search("heron");
  expect(pathsOf(hits)).toEqual(["/count", "/linked"]);
  expect(hits).toMatchObject(Array(2).fill({ fresh: true, published_at: date.toISOString() }));
  expect([elsewhere.requests, site.asked("/comments/feed")]).toEqual([[], 0]);
});

test("feeds from OPML are polled conditionally at their own pace, and a broken one harms no other", async () => {
  const lively = await startPublisher([{ path: "/first", title: "Lock opens", date: ago(0) }]);
  const quiet = await startPublisher([{ path: "/only", title: "Lock built", date: ago(2000 * HOUR) }]);
  const broken = await startSite({ "/feed": "<!doctype html><title>Sign in</title>" });
  const polls = [];
  const served = lively.routes["/feed"];
  lively.routes["/feed"] = (request, response) => {
    polls.push(request.headers["if-none-match"]);
    if (polls.at(-1)) return response.writeHead(304).end();
    response.setHeader("etag", '"v1"').end(served.body.replaceAll("{origin}", lively.origin));
  };
  const opml = join(await scratchFolder(), "feeds.opml");
  const outlines = [lively, quiet, broken].map(({ origin }) => `<outline xmlUrl="${origin}/feed"/>`);
  await writeFile(opml, `<opml><body>${outlines.join("")}</body></opml>`);
  const freshet = await startFreshet([...FAST, ...(await configured({ news: { min_poll_seconds: 1 } }))]);
  expect(await runJson(["submit", opml, "--data", freshet.data])).toEqual({ accepted: 3, rejected: [] });

  await expect.poll(() => polls.slice(0, 2), PATIENTLY).toEqual([undefined, '"v1"']);
  lively.publish({ path: "/second", title: "Lock closes", date: ago(0) });
  await expect.poll(() => freshet.paths("closes"), PATIENTLY).toEqual(["/second"]);
  expect(quiet.asked("/feed")).toBe(1);
  expect((await freshet.must("GET", "/v1/sources")).sources).toContainEqual(
    expect.objectContaining({
      url: `${broken.origin}/feed`,
      status: "failed",
      reason: expect.stringContaining("HTML page"),
    }),
  );
  expect(await freshet.must("POST", "/v1/feeds", { body: { urls: [quiet.feed, "ftp://x", lively.feed] } })).toEqual({
    accepted: 2,
    rejected: [{ url: "ftp://x", reason: expect.stringContaining("not an http") }],
  });
});

test("a burst lifts its stories, and a restricted one shows to nobody without a token", async () => {
  const told = [
    "Crews close the towpath",
    "Mill flooded overnight",
    "Engineers inspect sluice",
    "Boats stranded upstream",
  ];
  const burstOf = (word, folder) =>
    Promise.all(
      told.map((summary, at) => startPublisher([{ path: `${folder}/${at}`, title: word, summary, date: ago(MINUTE) }])),
    );
  const [open, secret] = [await burstOf("Weir", "/open"), await burstOf("Merger", "/secret")];
  const guide = await startSite({ "/": article("Weir", "A weir is a low dam. Each weir has a crest. No merger.") });
  const sites = secret.map(({ origin }) => ({ url: `${origin}/`, headers: { "x-key": "open sesame" } }));
  const freshet = await crawled([guide.origin], await configured({ sites }));
  expect(await freshet.search("weir")).toMatchObject({ qdf: 0, hits: [{ fresh: false }] });

  await addFeeds(freshet, ...[...open, ...secret].map(({ feed }) => feed));
  const burst = await freshet.search("weir", { explain: true, token: null });
  expect(burst.qdf).toBeGreaterThan(0.5);
  expect(burst.hits.map(({ fresh }) => fresh)).toEqual([true, true, true, true, false]);
  expect(JSON.stringify(burst)).toMatch(/4 recent stories from 4 sources/);
  expect((await freshet.search("crest")).qdf).toBe(0);

  expect(await freshet.search("merger", { token: null })).toMatchObject({ qdf: 0, total: 1 });
  expect((await freshet.search("merger")).qdf).toBeGreaterThan(0.5);
  const [forAll, forStaff] = [await newsOf(freshet), await newsOf(freshet, TOKEN)];
  expect(JSON.stringify(forAll)).not.toMatch(/merger|secret/i);
  expect(forAll.trending).toMatchObject([{ word: "weir", stories: 4, sources: 4 }]);
  expect(forStaff.trending.map(({ word }) => word)).toEqual(["merger", "weir"]);
});
