import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { configured, crawled, startFreshet } from "../support/freshet.js";
import { page, redirectTo } from "../support/pages.js";
import { startSite } from "../support/site.js";

const gapsOf = ({ requests }) => requests.slice(1).map(({ at }, index) => at - requests[index].at);
const numbered = (count) => Array.from({ length: count }, (_, number) => `/n${number}`);

test("each host gets its delay, its Crawl-delay and its Retry-After, and a stalled one holds up no other", async () => {
  const routes = { "/": page("Home", ...numbered(4)), "/n*": page("Leaf") };
  const plain = await startSite({ ...routes }, "127.0.0.1");
  const slowed = await startSite({ ...routes, "/robots.txt": "User-agent: *\nCrawl-delay: 0.4" }, "127.0.0.2");
  const busy = await startSite({ "/": page("Home", "/once") }, "127.0.0.3");
  busy.routes["/once"] = (_, response) => {
    busy.routes["/once"] = page("Patience");
    response.writeHead(429, { "retry-after": "2" }).end();
  };
  const held = [];
  const stalled = await startSite(
    { "/": page("Home", ...numbered(9)), "/n*": (_, response) => held.push(response) },
    "127.0.0.4",
  );
  const away = await startSite(
    { "/": page("Home", ...numbered(9)), "/n*": { status: 503, headers: { "retry-after": "3600" } } },
    "127.0.0.5",
  );
  const freshet = await startFreshet([plain, slowed, busy, stalled, away].map(({ origin }) => origin));

  await expect.poll(() => freshet.paths("patience"), { timeout: 30_000 }).toEqual(["/once"]);
  await expect
    .poll(() => [plain.requests.length, slowed.requests.length, held.length], { timeout: 30_000 })
    .toEqual([7, 7, 2]);
  stalled.routes["/n*"] = page("Leaf");
  for (const response of held) response.end();
  await freshet.settle();

  expect(Math.min(...gapsOf(plain))).toBeGreaterThanOrEqual(250);
  expect(Math.min(...gapsOf(slowed))).toBeGreaterThanOrEqual(400);
  expect(gapsOf(busy)[busy.paths().indexOf("/once")]).toBeGreaterThanOrEqual(2000);
  expect(away.paths().filter((path) => path.startsWith("/n"))).toHaveLength(1);
  const { next_crawl_at } = await freshet.why(`${away.origin}/n5`);
  expect(Date.parse(next_crawl_at) - Date.now()).toBeGreaterThan(3_400_000);
});

test("patterns, depth and budget hold for each site, and a change of settings takes effect at the next start", async () => {
  const chain = {
    "/": page("Home", "/a", "/private/x"),
    "/a": page("Fern a", "/b"),
    "/b": page("Fern b", "/c"),
    "/c": page("Fern c"),
    "/private/x": page("Fern x"),
  };
  const limited = await startSite(chain);
  const budgeted = await startSite({
    "/": page("Home", ...numbered(30)),
    "/n*": (request, response) => response.setHeader("content-type", "text/html").end(page(`Moss ${request.url}`)),
  });
  const sitesWith = (first) =>
    configured({
      sites: [
        { url: limited.origin, ...first },
        { url: budgeted.origin, max_pages: 10, country: "de" },
      ],
    });

  const before = await crawled([], await sitesWith({ exclude: ["/private/"], max_depth: 2 }));
  expect((await before.paths("fern")).sort()).toEqual(["/a", "/b"]);
  expect((await before.why(`${limited.origin}/c`)).reason).toContain("max_depth");
  expect((await before.why(`${limited.origin}/private/x`)).reason).toContain("/private/");
  expect(await before.sql("SELECT count() AS n FROM pages WHERE country = 'DE'")).toEqual([{ n: 10 }]);

  // A short cut to /b brings /c within reach.
  limited.routes["/"] = page("Home", "/a", "/b", "/private/x");
  await before.refetch(limited.origin);
  expect((await before.paths("fern")).sort()).toEqual(["/a", "/b", "/c"]);
  await before.stop();

  const after = await crawled([], await sitesWith({ exclude: ["/a$"] }), { data: before.data });
  expect((await after.paths("fern")).sort()).toEqual(["/b", "/c", "/private/x"]);
  expect(budgeted.paths().filter((path) => path.startsWith("/n"))).toHaveLength(9);
});

test("endless calendars, counters, redirects and bodies each end, with a reason", async () => {
  const html = (make) => (request, response) =>
    response.setHeader("content-type", "text/html").end(make(Number(/-?\d+$/.exec(request.url))));
  const site = await startSite({
    "/": page("Home", "/calendar?month=0", "/hop0", "/endless", "/photo.jpg", "/blob", "/real"),
    "/calendar*": html(
      (month) =>
        `<title>Month ${month}</title><p>No events.</p><a href="?month=${month + 1}">next</a> <a href="?month=${month - 1}">last</a>`,
    ),
    "/hop*": (request, response) =>
      response.writeHead(302, { location: `/hop${Number(request.url.slice(4)) + 1}` }).end(),
    "/endless": (_, response) => response.setHeader("content-type", "text/html").write("<p>and then"),
    "/blob": { headers: { "content-type": "image/png" }, body: "x" },
    "/real": page("Real"),
  });
  const freshet = await crawled([site.origin], await configured({ crawl: { timeout_ms: 2000 } }));
  const reasonOf = async (path) => (await freshet.why(site.origin + path)).reason;

  expect(await freshet.paths("real")).toEqual(["/real"]);
  expect(site.requests.length).toBeLessThan(50);
  expect(await reasonOf("/hop11")).toContain("redirects in a row");
  expect(await reasonOf("/photo.jpg")).toContain("not a document");
  expect(await reasonOf("/blob")).toContain("image/png");
  expect(await freshet.why(`${site.origin}/endless`)).toMatchObject({ status: "failed" });
  expect(await freshet.sql("SELECT count() AS n FROM crawl_list WHERE reason LIKE '%calendar%'")).toEqual([{ n: 2 }]);
});

test("a revisit is conditional, and its interval follows how often the page changes", async () => {
  let edition = 0;
  const site = await startSite({
    "/": page("Home", "/still", "/lively"),
    "/still": (request, response) =>
      request.headers["if-none-match"] === '"v1"'
        ? response.writeHead(304).end()
        : response.writeHead(200, { etag: '"v1"', "content-type": "text/html" }).end(page("Still water")),
    "/lively": (_, response) => response.setHeader("content-type", "text/html").end(page(`Rapids edition${++edition}`)),
  });
  const second = 1 / 3600;
  const crawl = { first_revisit_hours: 2 * second, min_revisit_hours: second, max_revisit_hours: 1 };
  const freshet = await startFreshet(["--delay", "0", site.origin, ...(await configured({ crawl }))]);
  const waitOf = async (path) => {
    const story = await freshet.why(site.origin + path);
    return Math.round((Date.parse(story.next_crawl_at) - Date.parse(story.last_crawled_at)) / 1000);
  };

  await expect.poll(() => waitOf("/still"), { timeout: 40_000 }).toBeGreaterThanOrEqual(4);
  expect(await waitOf("/lively")).toBeLessThanOrEqual(1);
  expect(await freshet.why(`${site.origin}/still`)).toMatchObject({ status: "indexed", http_status: 304 });
  expect(await freshet.paths("still water")).toEqual(["/still"]);
  expect(await freshet.paths("edition1", { verbatim: "true" })).toEqual([]);
});

test("a secret goes only to its own origin and into no file, and its pages only to searches with a token", async () => {
  const password = "hunter2-of-the-intranet";
  const authorization = `Basic ${Buffer.from(`staff:${password}`).toString("base64")}`;
  const open = await startSite({ "/": page("Open door"), "/landing": page("Landing") });
  const guarded = (body) => (request, response) =>
    request.headers.authorization === authorization
      ? response.setHeader("content-type", "text/html").end(body)
      : response.writeHead(401).end();
  const intranet = await startSite({
    "/": guarded(
      `<title>Salaries</title><p>Salaries and <a href="${open.origin}/">takeover</a> <a href="/out">out</a></p>`,
    ),
    "/out": redirectTo(`${open.origin}/landing`),
  });
  const sites = [{ url: intranet.origin, basic_auth: { username: "staff", password: { env: "STAFF_PASSWORD" } } }];
  const env = { STAFF_PASSWORD: password, FRESHET_SEARCH_TOKEN: "search-token-0123456789" };
  const freshet = await crawled([open.origin], await configured({ sites }), { env });

  expect(await freshet.paths("salaries", { token: env.FRESHET_SEARCH_TOKEN })).toEqual(["/"]);
  for (const query of ["salaries", "salarees", "takeover"]) {
    const answer = await freshet.search(query, { token: "" });
    expect(answer).toMatchObject({ total: 0, hits: [] });
    expect(answer.searched_for).toBeUndefined();
  }
  expect((await freshet.must("GET", "/v1/suggest?q=sala", { token: "" })).suggestions).toEqual([]);
  expect(open.paths()).toContain("/landing");
  expect(open.requests.filter(({ headers }) => headers.authorization)).toEqual([]);

  const { stdout, stderr } = await freshet.stop();
  const files = (await readdir(freshet.data, { recursive: true, withFileTypes: true })).filter((entry) =>
    entry.isFile(),
  );
  for (const text of [
    stdout,
    stderr,
    ...(await Promise.all(files.map((file) => readFile(join(file.parentPath, file.name), "latin1")))),
  ]) {
    expect(text.includes(password) || text.includes(authorization)).toBe(false);
  }
});

test("a site that stops being public, or gets a country, is read again with no fetch", async () => {
  const site = await startSite({ "/": page("Home", "/pay"), "/pay": page("Salaries") });
  const settings = (rest) => configured({ sites: [{ url: site.origin, headers: { "x-key": "k" }, ...rest }] });
  const open = await crawled([], await settings({ public: true }));
  expect(await open.paths("salaries", { token: null })).toEqual(["/pay"]);
  await open.stop();

  const closed = await crawled([], await settings({ country: "nz" }), { data: open.data });
  expect(await closed.paths("salaries", { token: null })).toEqual([]);
  expect(await closed.paths("salaries")).toEqual(["/pay"]);
  expect(await closed.sql("SELECT DISTINCT country FROM pages")).toEqual([{ country: "NZ" }]);
  expect(site.paths().filter((path) => path === "/pay")).toHaveLength(1);
});
