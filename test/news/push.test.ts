import { createHmac } from "node:crypto";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { crawled, FAST, startFreshet } from "../support/freshet.js";
import { linksTo } from "../support/pages.js";
import { startSite } from "../support/site.js";
import { addFeeds, ago, article, HOUR, newsOf, PATIENTLY, rss, startPublisher } from "./support.js";

const KEY = "0123456789abcdef";

async function post(url, body, headers = {}) {
  const reply = await fetch(url, { method: "POST", body, headers });
  return { status: reply.status, body: await reply.text() };
}

async function ping(freshet, method, ...values) {
  const params = ["A blog", ...values].map((value) => `<param><value><string>${value}</string></value></param>`);
  const call = `<?xml version="1.0"?><methodCall><methodName>weblogUpdates.${method}</methodName><params>${params.join("\n")}</params></methodCall>`;
  const { body } = await post(`${freshet.url}/RPC2`, call);
  return /<boolean>(\d)/.exec(body)?.[1] === "0" ? "taken" : (/<int>(-\d+)/.exec(body)?.[1] ?? "refused");
}

test("each form of ping brings the new story, and none reaches out of scope or floods", async () => {
  const blog = await startPublisher([{ path: "/0", title: "Founding", date: ago(2000 * HOUR) }]);
  const [plain, unannounced, stranger] = await Promise.all([1, 2, 3].map(() => startPublisher()));
  const freshet = await crawled([plain.origin, unannounced.origin]);
  await addFeeds(freshet, blog.feed);
  const isFound = async (word) => {
    await freshet.settle();
    expect((await freshet.search(word)).hits, word).toMatchObject([{ fresh: true }]);
  };

  const forms = [
    ["extendedPing", `${blog.origin}/`, blog.feed],
    ["extendedPing", blog.origin, `${blog.origin}/`, blog.feed, "tag|other"],
    ["ping", `${blog.origin}/`],
  ];
  for (const [at, word] of ["alder", "birch", "cedar", "damson", "elder", "fig"].entries()) {
    blog.publish({ path: `/${word}`, title: word, date: ago(0) });
    expect(await ping(freshet, ...forms[at % forms.length])).toBe("taken");
    await expect.poll(() => freshet.paths(word), PATIENTLY).toEqual([`/${word}`]);
    await isFound(word);
  }

  Object.assign(plain.routes, { "/": linksTo("/hazel"), "/hazel": article("Hazel", "Nuts", ago(0)) });
  expect(await ping(freshet, "ping", `${plain.origin}/`)).toBe("taken");
  await isFound("hazel");
  unannounced.publish({ path: "/larch", title: "Larch", date: ago(0) });
  expect(await ping(freshet, "extendedPing", `${unannounced.origin}/`, unannounced.feed)).toBe("taken");
  await isFound("larch");

  expect(await ping(freshet, "extendedPing", `${stranger.origin}/`, stranger.feed)).toBe("refused");
  await ping(freshet, "extendedPing", `${plain.origin}/`, `${stranger.origin}/page`, stranger.feed);
  await ping(freshet, "extendedPing", `${blog.origin}/`, `${blog.origin}/unlisted`, `${blog.origin}/other-feed`);
  expect([await ping(freshet, "ping"), await ping(freshet, "pong", blog.origin)]).toEqual(["-32602", "-32601"]);
  expect((await post(`${freshet.url}/RPC2`, "")).body).toContain("-32700");
  await freshet.settle();
  expect([stranger.requests, blog.asked("/unlisted"), blog.asked("/other-feed")]).toEqual([[], 0, 0]);

  const [before, began] = [blog.asked("/feed"), Date.now()];
  for (let count = 0; count < 40; count++) await ping(freshet, ...forms[0]);
  blog.publish({ path: "/maple", title: "Maple", date: ago(0) });
  await ping(freshet, ...forms[0]);
  await expect.poll(() => freshet.paths("maple"), PATIENTLY).toEqual(["/maple"]);
  expect(blog.asked("/feed") - before).toBeLessThan(10 + (Date.now() - began) / 5000);
});

test("a ping that was put off survives a kill", async () => {
  const blog = await startPublisher([{ path: "/0", title: "Founding", date: ago(2000 * HOUR) }]);
  const first = await crawled([]);
  await addFeeds(first, blog.feed);
  const pingOnce = async () => {
    await ping(first, "extendedPing", `${blog.origin}/`, blog.feed);
    await expect.poll(async () => (await first.status()).lag.hints, PATIENTLY).toBe(0);
  };
  for (let count = 0; count < 10; count++) await pingOnce();
  blog.publish({ path: "/maple", title: "Maple", date: ago(0) });
  await pingOnce();
  await first.stop("SIGKILL");

  expect(await (await crawled([], [], { data: first.data })).paths("maple")).toEqual(["/maple"]);
});

test("IndexNow takes a site's pages once its key is proved", async () => {
  const site = await startSite({
    "/": linksTo("/known"),
    "/known": article("Sedge"),
    [`/${KEY}.txt`]: `\ufeff${KEY}\r\n`,
    "/blog/key.txt": "blog-key-1",
  });
  const stranger = await startSite({ [`/${KEY}.txt`]: KEY });
  const freshet = await crawled([site.origin]);
  const { host } = new URL(site.origin);
  const one = async (url, key = KEY, more = {}) =>
    (await fetch(`${freshet.url}/indexnow?${new URLSearchParams({ url, key, ...more })}`)).status;
  const many = async (body) =>
    (await post(`${freshet.url}/indexnow`, JSON.stringify({ host, key: KEY, ...body }))).status;
  Object.assign(site.routes, { "/new": article("Rush", "Rush", ago(0)), "/known": article("Sedge", "Reed", ago(0)) });

  const inBlog = { keyLocation: `${site.origin}/blog/key.txt` };
  expect({
    wrongKey: await one(`${site.origin}/new`, "not-the-key"),
    shortKey: await one(`${site.origin}/new`, "short"),
    noUrl: await one("/new"),
    notCrawled: await one(`${stranger.origin}/new`),
    keyElsewhere: await one(`${site.origin}/new`, KEY, { keyLocation: `${stranger.origin}/${KEY}.txt` }),
    aboveTheKey: await one(`${site.origin}/new`, "blog-key-1", inBlog),
    otherHost: await many({ host: "rivers.test", urlList: [`${site.origin}/new`] }),
    mixed: await many({ urlList: [`${site.origin}/new`, `${stranger.origin}/new`] }),
    tooMany: await many({ urlList: Array(10_001).fill(`${site.origin}/new`) }),
  }).toEqual({
    ...{ wrongKey: 403, shortKey: 422, noUrl: 400, notCrawled: 422, keyElsewhere: 422 },
    ...{ aboveTheKey: 422, otherHost: 422, mixed: 422, tooMany: 400 },
  });
  await freshet.settle();
  expect([site.paths().includes("/new"), stranger.requests]).toEqual([false, []]);

  expect(await one(`${site.origin}/blog/post`, "blog-key-1", inBlog)).toBe(200);
  expect(await many({ urlList: [`${site.origin}/new`, `${site.origin}/known`] })).toBe(200);
  await freshet.settle();
  expect((await freshet.search("rush")).hits).toMatchObject([{ fresh: true }]);
  expect((await freshet.search("reed")).hits).toMatchObject([{ fresh: false }]);

  site.routes["/new"] = { status: 410 };
  expect(await one(`${site.origin}/new`)).toBe(200);
  await freshet.settle();
  expect([await freshet.paths("rush"), (await newsOf(freshet)).stories]).toEqual([[], []]);
  expect(site.paths().filter((path) => path === `/${KEY}.txt`)).toHaveLength(1);

  const guesses = await Promise.all(Array.from({ length: 30 }, (_, at) => one(`${site.origin}/new`, `guess-no-${at}`)));
  expect(new Set(guesses)).toEqual(new Set([403, 429]));
});

test("a WebSub subscription is verified and renewed, and only a signed push counts", async () => {
  const requests = [];
  const hub = async (request, response) => {
    requests.push(Object.fromEntries(new URLSearchParams(await text(request))));
    response.writeHead(202).end();
  };
  const routes = {
    "/old-hub": { status: 307, headers: { location: "/hub" } },
    "/hub": hub,
    "/story*": { status: 500 },
  };
  const blog = await startPublisher([], { head: '<atom:link rel="hub" href="/ignored"/>', routes });
  blog.routes["/feed"].headers.link = '</old-hub>; rel="hub", <{origin}/topic>; rel=self';
  const freshet = await startFreshet(FAST);
  await addFeeds(freshet, blog.feed);
  await expect
    .poll(() => requests, PATIENTLY)
    .toMatchObject([{ "hub.mode": "subscribe", "hub.topic": `${blog.origin}/topic` }]);
  const [{ "hub.callback": callback, "hub.secret": secret, "hub.topic": topic }] = requests;

  const verify = async (url, changes = {}) => {
    const query = { "hub.mode": "subscribe", "hub.topic": topic, "hub.challenge": "<b>7", "hub.lease_seconds": 2 };
    const reply = await fetch(`${url}?${new URLSearchParams({ ...query, ...changes })}`);
    return reply.ok ? reply.text() : reply.status;
  };
  expect(await verify(`${callback}x`)).toBe(404);
  expect(await verify(callback, { "hub.topic": blog.origin })).toBe(404);
  expect(await verify(callback, { "hub.mode": "unsubscribe" })).toBe(404);
  expect(await verify(callback)).toBe("<b>7");
  await expect.poll(() => requests, PATIENTLY).toEqual([requests[0], requests[0]]);

  const push = async (title, key, method = "sha256") => {
    const body = rss([{ path: `${blog.origin}/story-${title}`, title, date: ago(0) }]).body;
    const signature = key && { "x-hub-signature": `${method}=${createHmac(method, key).update(body).digest("hex")}` };
    return (await post(callback, body, signature)).status;
  };
  const pushes = [push("forged", "guess"), push("unsigned"), push("signed", secret), push("older", secret, "sha1")];
  expect(await Promise.all(pushes)).toEqual([202, 202, 202, 202]);
  await freshet.settle();
  expect((await newsOf(freshet)).stories.map(({ title }) => title).sort()).toEqual(["older", "signed"]);
  expect(await freshet.paths("signed")).toEqual(["/story-signed"]);

  await freshet.must("DELETE", "/v1/sources", { body: { url: blog.feed } });
  expect(await push("late", secret)).toBe(410);
});
