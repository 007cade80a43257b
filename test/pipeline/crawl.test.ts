import { expect, test } from "vitest";
import { crawled } from "../support/freshet.js";
import { linksTo, page, redirectTo } from "../support/pages.js";
import { startSite } from "../support/site.js";

test("a URL goes in and a ranked answer comes out, through the API and the views", async () => {
  const site = await startSite({
    "/": `<title>Birds</title><p>See the <a href="/owl">night hunter</a>, or <a href="/wren">wrens</a>.</p>`,
    "/owl": `<html lang="en"><title>Barn owl</title><p>The barn owl eats voles.</p>${linksTo("/", "/lost")}`,
    "/wren": `<title>Wren</title><p>A wren fears the <a href="/owl">owl</a> &amp; the cat.</p>`,
  });
  const freshet = await crawled([site.origin]);

  expect((await freshet.search("owl")).hits).toMatchObject([
    {
      url: `${site.origin}/owl`,
      title: "Barn owl",
      language: "en",
      snippet: expect.stringContaining("<mark>owl</mark>"),
    },
    { url: `${site.origin}/wren` },
  ]);
  expect(await freshet.paths("night hunter")).toContain("/owl");
  expect(await freshet.status()).toMatchObject({ pages_indexed: 3, urls_queued: 0, urls: { indexed: 3, gone: 1 } });
  expect(await freshet.sql("SELECT url, frequency FROM postings WHERE term = 'voles'")).toEqual([
    { url: `${site.origin}/owl`, frequency: 1 },
  ]);
  expect(await freshet.sql("SELECT anchor FROM links WHERE target_url LIKE '%/owl' ORDER BY anchor")).toEqual([
    { anchor: "night hunter" },
    { anchor: "owl" },
  ]);
  expect((await freshet.sql("SELECT sum(pagerank) AS total FROM ranks"))[0].total).toBeCloseTo(1, 6);
  expect(await freshet.sql("SELECT count() AS n FROM schedule WHERE is_due")).toEqual([{ n: 0 }]);
  expect(await freshet.why(`${site.origin}/owl`)).toMatchObject({
    status: "indexed",
    http_status: 200,
    robots: "allowed",
    depth: 1,
    last_crawled_at: expect.stringMatching(/^\d{4}-.*T.*Z$/),
  });
  await expect
    .poll(() => freshet.sql("SELECT query, total FROM searches ORDER BY at LIMIT 1"), { timeout: 20_000 })
    .toEqual([{ query: "owl", total: 2 }]);
  expect(site.paths().sort()).toEqual(["/", "/lost", "/owl", "/robots.txt", "/sitemap.xml", "/wren"]);
  expect(site.requests[0].headers["user-agent"]).toContain("Freshet");
});

test("a changed or removed page leaves no words, links or anchors, and a failure removes nothing", async () => {
  const site = await startSite({
    "/": page("Home", "/changes", "/goes", "/fails", "/hides", "/barred", "/target"),
    "/changes": `<title>Hazel</title><p>Hazel and <a href="/target">catkin</a></p>`,
    "/goes": `<title>Rowan</title><p>Rowan and <a href="/target">berry</a></p>`,
    "/fails": page("Aspen"),
    "/hides": page("Holly"),
    "/barred": page("Larch"),
    "/target": page("Target"),
  });
  const freshet = await crawled([site.origin]);
  expect(await freshet.paths("catkin")).toContain("/target");

  Object.assign(site.routes, {
    "/changes": page("Willow"),
    "/goes": { status: 404 },
    "/fails": { status: 500 },
    "/hides": `<meta name="robots" content="noindex">${page("Holly")}`,
    "/robots.txt": "User-agent: Freshet\nDisallow: /barred",
  });
  await freshet.refetch(...["/changes", "/goes", "/fails", "/hides", "/barred"].map((path) => site.origin + path));

  for (const word of ["hazel", "catkin", "rowan", "berry", "holly", "larch"])
    expect(await freshet.paths(word), word).toEqual([]);
  expect(await freshet.paths("willow")).toEqual(["/changes"]);
  expect(await freshet.paths("aspen")).toEqual(["/fails"]);
  expect(await freshet.sql("SELECT * FROM links WHERE anchor != 'more'")).toEqual([]);
  expect(await freshet.sql("SELECT * FROM postings WHERE term IN ('hazel', 'rowan')")).toEqual([]);
  expect(await freshet.why(`${site.origin}/fails`)).toMatchObject({
    status: "indexed",
    reason: expect.stringContaining("500"),
    failures: 1,
  });
  expect(await freshet.why(`${site.origin}/barred`)).toMatchObject({ status: "excluded", robots: "disallowed" });

  site.routes["/goes"] = page("Rowan");
  await freshet.refetch(`${site.origin}/goes`);
  expect(await freshet.paths("rowan")).toEqual(["/goes"]);
});

test("a site's scope follows its first redirect, and nothing leads out of it or to another private origin", async () => {
  const other = await startSite({ "/*": page("Elsewhere") });
  const site = await startSite({
    "/docs": redirectTo("/docs/"),
    "/docs/": page("Manual", "a", "/shop/", "out", "away", "loop", other.origin),
    "/docs/a": page("Chapter"),
    "/docs/out": redirectTo("/shop/"),
    "/docs/away": redirectTo(other.origin),
    "/docs/loop": redirectTo("/docs/pool"),
    "/docs/pool": redirectTo("/docs/loop"),
    "/shop/": page("Shop"),
  });
  const leaving = await startSite({ "/": redirectTo(`${other.origin}/`) });
  const freshet = await crawled([`${site.origin}/docs`, leaving.origin]);

  expect(await freshet.paths("chapter")).toEqual(["/docs/a"]);
  expect(site.paths()).not.toContain("/shop/");
  expect(site.paths().filter((path) => path === "/docs/loop")).toHaveLength(1);
  expect(await freshet.why(`${site.origin}/shop/`)).toMatchObject({
    status: "unknown",
    reason: expect.stringContaining("outside the scope"),
  });
  expect(await freshet.why(other.origin)).toMatchObject({
    status: "excluded",
    reason: expect.stringContaining("private"),
  });

  const urls = [`${site.origin}/shop/`, `${site.origin}/docs/b`, "nonsense url", "http://127.0.0.1:1/"];
  expect((await freshet.call("POST", "/v1/urls", { body: { urls }, token: "" })).body.accepted).toBe(1);
  expect((await freshet.must("POST", "/v1/urls", { body: { urls } })).accepted).toBe(2);
  await freshet.settle();
  expect(await freshet.paths("shop")).toEqual(["/shop/"]);

  // A later redirect of the first page is a bad hour, not a move.
  site.routes["/docs/"] = redirectTo("/docs/closed/");
  await freshet.refetch(`${site.origin}/docs/`);
  expect(await freshet.paths("chapter")).toEqual(["/docs/a"]);
  expect(other.requests).toEqual([]);
});

test("removing a source removes its pages and no other's, and adding it again brings them back", async () => {
  const site = await startSite({
    "/a/": page("Alpha", "one", "/b/two"),
    "/a/one": page("Otter one"),
    "/b/": page("Beta"),
    "/b/two": page("Otter two"),
  });
  const freshet = await crawled([`${site.origin}/a/`]);
  const change = async (method, path) => {
    await freshet.must(method, "/v1/sources", { body: { url: site.origin + path } });
    await freshet.settle();
    return (await freshet.paths("otter")).sort();
  };

  // Only /a/ links to /b/two, and it did so while /b/ was out of scope.
  expect(await change("POST", "/b/")).toEqual(["/a/one", "/b/two"]);
  const asked = site.requests.length;
  expect(await change("DELETE", "/a/")).toEqual(["/b/two"]);
  expect(site.requests).toHaveLength(asked);
  expect((await freshet.must("GET", "/v1/sources")).sources).toMatchObject([
    { url: `${site.origin}/b/`, status: "indexed" },
  ]);
  expect(await change("POST", "/a/")).toEqual(["/a/one", "/b/two"]);
});

test("sitemaps are found, and copies of one page give one result", async () => {
  const urlset = (...paths) =>
    `<urlset>${paths.map((path) => `<url><loc>{origin}${path}</loc></url>`).join("")}</urlset>`;
  const story = `<title>Beaver</title><p>${"Beavers fell trees, dam brooks and raise their kits in a lodge. ".repeat(5)}</p>`;
  const site = await startSite({
    "/in/": page("Home", "beaver?utm_source=x", "beaver-copy"),
    "/robots.txt": "Sitemap: {origin}/index.xml",
    "/index.xml": "<sitemapindex><sitemap><loc>{origin}/part.xml</loc></sitemap></sitemapindex>",
    "/part.xml": urlset("/in/listed", "/outside"),
    "/sitemap.xml": urlset("/in/usual"),
    "/in/listed": page("Mink listed"),
    "/in/usual": page("Mink usual"),
    "/outside": page("Mink outside"),
    "/in/beaver": story,
    "/in/beaver-copy": story,
  });
  const freshet = await crawled([`${site.origin}/in/`]);

  expect((await freshet.paths("mink")).sort()).toEqual(["/in/listed", "/in/usual"]);
  expect(await freshet.paths("beavers")).toEqual(["/in/beaver"]);
  expect(await freshet.why(`${site.origin}/in/beaver-copy`)).toMatchObject({
    status: "duplicate",
    duplicate_of: `${site.origin}/in/beaver`,
  });
});

test("the words around a vague link strengthen its target, but make it no match and are no link", async () => {
  const site = await startSite({
    "/": '<title>Home</title><p>Mooring fees are in <a href="/rates">Table 3</a>.<p><a href="/news">Table 4</a>',
    "/rates": "<title>Rates</title><p>The fees are ten pounds.",
    "/news": "<title>News</title><p>The fees rise.",
  });
  const freshet = await crawled([site.origin]);
  expect((await freshet.paths("fees"))[0]).toBe("/rates");
  expect(await freshet.paths("mooring")).toEqual(["/"]);
  expect((await freshet.paths("fees -mooring")).sort()).toEqual(["/news", "/rates"]);
  expect(await freshet.sql("SELECT anchor FROM links ORDER BY 1")).toEqual([
    { anchor: "Table 3" },
    { anchor: "Table 4" },
  ]);
});
