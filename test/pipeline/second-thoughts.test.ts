import { expect, test } from "vitest";
import { rss } from "../news/support.js";
import { configured, crawled, TOKEN } from "../support/freshet.js";
import { generatedSite, page, redirectTo } from "../support/pages.js";
import { startSite } from "../support/site.js";

const sitemapOf = (path) => `<urlset><url><loc>{origin}${path}</loc></url></urlset>`;

test("a page stays a page when a sitemap or feed redirects to it, or it was named as a feed by mistake", async () => {
  const site = await startSite({
    "/": `<link rel=alternate type=application/rss+xml href=/feed/>${page("Home", "/blog", "/shop")}`,
    "/sitemap.xml": redirectTo("/"),
    "/feed/": redirectTo("/blog"),
    "/blog": page("Blog"),
    "/shop": page("Shop"),
    "/new*": page("Novelty"),
  });
  const freshet = await crawled([site.origin]);
  await freshet.must("POST", "/v1/feeds", { body: { urls: [`${site.origin}/shop`] } });
  await freshet.settle();
  await freshet.must("DELETE", `/v1/sources?url=${site.origin}/shop`);
  const paths = ["/", "/blog", "/shop"];
  for (const [at, path] of paths.entries()) site.routes[path] = page(`Changed ${at}`, `/new${at}`);
  await freshet.refetch(...paths.map((path) => site.origin + path));

  expect((await freshet.paths("changed")).sort()).toEqual(paths);
  expect(site.paths()).toEqual(expect.arrayContaining(["/new0", "/new1", "/new2"]));
  expect(await freshet.sql("SELECT url FROM crawl_list WHERE status = 'failed'")).toEqual([]);
});

test("a site that led to its login page is crawled whole once it has its secret", async () => {
  const guarded = (html) => (request, response) =>
    request.headers.cookie
      ? response.writeHead(200, { "content-type": "text/html" }).end(html)
      : response.writeHead(302, { location: "/users/sign_in" }).end();
  const site = await startSite({
    "/": guarded(page("Home", "/wiki/otter")),
    "/wiki/otter": guarded(page("Otter")),
    "/users/sign_in": page("Sign in"),
  });
  const first = await crawled([site.origin]);
  expect(await first.paths("sign")).toEqual(["/users/sign_in"]);
  await first.stop();

  const config = await configured({ sites: [{ url: site.origin, cookies: { session: "a" } }] });
  const second = await crawled([], config, { data: first.data });
  expect(await second.paths("otter", { token: TOKEN })).toEqual(["/wiki/otter"]);
});

test("a change to the headers alone is seen", async () => {
  let headers = { "content-type": "text/html", "x-robots-tag": "noindex" };
  let etag = '"1"';
  const site = await startSite({
    "/": (request, response) =>
      response
        .writeHead(request.headers["if-none-match"] === etag ? 304 : 200, { ...headers, etag })
        .end(Buffer.from(page("Smørbrød"), "latin1")),
  });
  const freshet = await crawled([site.origin]);
  const statusWith = async (changed) => {
    headers = changed;
    await freshet.refetch(site.origin);
    return (await freshet.why(site.origin)).status;
  };
  expect(await statusWith({ "content-type": "text/html" })).toBe("indexed");
  etag = '"2"';
  expect(await statusWith({ "content-type": ["text/html", "text/html; charset=latin1"] })).toBe("indexed");
  expect(await freshet.paths("smørbrød")).toEqual(["/"]);
  expect(await statusWith({ ...headers, "x-robots-tag": "noindex" })).toBe("excluded");
});

test("a feed that first answers with a page, and a sitemap that is named as a site, are read for what they are", async () => {
  const feedLink = "<link rel=alternate type=application/rss+xml href=/feed/>";
  const blog = await startSite({ "/": feedLink + page("Home"), "/feed/": page("Back soon"), "/a": page("Alder") });
  const shop = await startSite({ "/sitemap.xml": sitemapOf("/b"), "/b": page("Birch") });
  const freshet = await crawled([blog.origin, `${shop.origin}/sitemap.xml`]);
  expect(await freshet.paths("birch")).toEqual(["/b"]);

  blog.routes["/feed/"] = rss([{ path: "/a", title: "Alder" }]);
  await freshet.refetch(`${blog.origin}/feed/`);
  expect(await freshet.paths("alder")).toEqual(["/a"]);
});

test("pages come back when their site is added again at once, or their sitemap is replaced", async () => {
  const site = await startSite(generatedSite(600));
  const shop = await startSite({ "/one.xml": sitemapOf("/b"), "/two.xml": sitemapOf("/b"), "/b": page("Birch") });
  const freshet = await crawled([site.origin]);
  const { pages_indexed } = await freshet.status();
  const add = (url, kind) => freshet.must("POST", "/v1/sources", { body: { url, kind } });
  await freshet.must("DELETE", `/v1/sources?url=${site.origin}`);
  await expect.poll(async () => (await freshet.status()).lag.admit, { interval: 1, timeout: 30_000 }).toBe(0);
  await add(site.origin, "site");
  await add(`${shop.origin}/one.xml`, "sitemap");
  await freshet.settle();
  await freshet.must("DELETE", `/v1/sources?url=${shop.origin}/one.xml`);
  await freshet.settle();
  expect(await freshet.status()).toMatchObject({ pages_indexed });

  await add(`${shop.origin}/two.xml`, "sitemap");
  await freshet.settle();
  expect(await freshet.paths("birch")).toEqual(["/b"]);
});

test("trust ends with its source, though another source keeps the pages", async () => {
  const site = await startSite({ "/": page("Home", "/docs/"), "/docs/": page("Docs") });
  const freshet = await crawled([site.origin]);
  const url = `${site.origin}/docs/`;
  const trustAfter = async (...request) => {
    await freshet.must(...request);
    await freshet.settle();
    return freshet.sql(`SELECT trust FROM ranks WHERE url = '${url}'`);
  };
  expect(await trustAfter("POST", "/v1/sources", { body: { url, kind: "site", trusted: true } })).toEqual([
    { trust: 1 },
  ]);
  expect(await trustAfter("DELETE", `/v1/sources?url=${url}`)).toEqual([{ trust: 0 }]);
});
