import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { createHttpClient } from "../../web/http-client.js";
import { normalizeUrl } from "../../web/url.js";
import { startSite } from "../support/site.js";

function startClient(options = {}) {
  const lookup = async () => ["127.0.0.1"];
  const client = createHttpClient({ userAgent: "Freshet/test", timeoutMs: 4000, lookup, ...options });
  onTestFinished(() => client.close());
  return (url, request = {}) => client.request({ url, allowPrivate: true, maxBytes: 1000, ...request });
}

/** A route whose body never ends, and which knows when the client has hung up. */
function endless(status, headers = {}, piece = "x") {
  const route = (_request, response) => {
    response.writeHead(status, headers);
    const timer = setInterval(() => response.write(piece), 5);
    response.on("close", () => {
      clearInterval(timer);
      route.closed = true;
    });
  };
  return route;
}

const raw = (text) => (request) => request.socket.end(Buffer.from(text, "latin1"));
const named = (site) => site.origin.replace("127.0.0.1", "birds.test");

test("a reply has its headers, body and address, and the connection is used again", async () => {
  const ports = new Set();
  const site = await startSite({
    "/?a": (request, response) => {
      ports.add(request.socket.remotePort);
      response.writeEarlyHints({ link: "</a.css>; rel=preload" });
      response.setHeader("X-Robots-Tag", ["noindex", "nofollow"]).end("owl");
    },
  });
  const get = startClient();
  await get(`${named(site)}/?a`);
  const reply = await get(`${named(site)}/?a`, { headers: { "If-None-Match": "1" } });
  expect(reply).toMatchObject({ status: 200, body: Buffer.from("owl"), address: "127.0.0.1", skipped: false });
  expect(reply.headers["x-robots-tag"]).toBe("noindex\nnofollow");
  expect(site.requests[1].headers).toMatchObject({ "user-agent": "Freshet/test", "if-none-match": "1" });
  expect(ports.size).toBe(1);
});

test("a POST carries its body", async () => {
  const site = await startSite({ "/": (request, response) => request.pipe(response) });
  expect(String((await startClient()(site.origin, { method: "POST", body: "a=1" })).body)).toBe("a=1");
});

test.each([
  ["/caf\xC3\xA9", "/caf%C3%A9"],
  ["/caf\xE9", "/caf%E9"],
])("a redirect to %j is reported, not followed", async (location, path) => {
  const site = await startSite({
    "/": raw(`HTTP/1.1 301 Moved\r\nLocation: ${location}\r\nContent-Length: 0\r\n\r\n`),
  });
  const reply = await startClient()(site.origin);
  expect(normalizeUrl(reply.headers.location, site.origin)).toBe(site.origin + path);
  expect(site.paths()).toEqual(["/"]);
});

test.each([
  ["gzip", gzipSync],
  ["deflate", deflateSync],
  ["deflate", deflateRawSync],
  ["br", brotliCompressSync],
  ["gzip, br", (text) => brotliCompressSync(gzipSync(text))],
  ["utf-8", Buffer.from],
])("the limit holds after undoing %s", async (encoding, compress) => {
  const page = (size) => ({ headers: { "content-encoding": encoding }, body: compress("x".repeat(size)) });
  const site = await startSite({ "/fits": page(1000), "/bomb": page(200_000) });
  const get = startClient();
  expect(String((await get(`${site.origin}/fits`)).body)).toBe("x".repeat(1000));
  expect(await get(`${site.origin}/bomb`)).toMatchObject({ failure: "too_large" });
  expect(String((await get(`${site.origin}/bomb`, { truncate: true })).body)).toBe("x".repeat(1000));
});

test.each([
  ["drips", endless(200), {}, { failure: "timeout" }],
  ["never ends", endless(200, {}, "x".repeat(2000)), {}, { failure: "too_large" }],
  [
    "is not wanted",
    endless(200, { "content-type": "video/mp4" }),
    { wanted: (type) => type !== "video/mp4" },
    { skipped: true },
  ],
  ["belongs to an error", endless(404, {}, "x".repeat(2000)), {}, { status: 404 }],
  ["drips after a redirect", endless(302), {}, { status: 302 }],
])("a body that %s frees its connection", async (_name, route, request, outcome) => {
  const site = await startSite({ "/": route });
  expect(await startClient({ timeoutMs: 500 })(site.origin, request)).toMatchObject(outcome);
  await expect.poll(() => route.closed).toBe(true);
});

test("the deadline covers a resolver that never answers", async () => {
  const get = startClient({ timeoutMs: 20, lookup: () => new Promise(() => {}) });
  expect(await get("http://birds.test/")).toMatchObject({ failure: "timeout" });
});

test("a signal cancels a request", async () => {
  const controller = new AbortController();
  const site = await startSite({ "/": () => controller.abort() });
  expect((await startClient()(site.origin, { signal: controller.signal })).reason).toMatch(/cancelled/);
});

test.each([
  ["HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf", /closed the connection/],
  ["HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: 4\r\n\r\nowls", /damaged/],
  ["hello\r\n\r\n", /HTTP/],
])("the answer %j is a failure", async (answer, reason) => {
  const site = await startSite({ "/": raw(answer) });
  expect(await startClient()(site.origin)).toEqual({ failure: "network", reason: expect.stringMatching(reason) });
});

test("bad arguments and plain http on an https URL are failures too", async () => {
  const site = await startSite({ "/": "owl" });
  const get = startClient();
  expect(await get("owls")).toMatchObject({ failure: "network" });
  expect(await get(site.origin, { headers: { a: "b\r\nc: d" } })).toMatchObject({ failure: "network" });
  expect((await get(site.origin.replace("http", "https"))).reason).toMatch(/TLS/);
  expect(site.requests).toEqual([]);
});

test("a connection that the server drops on its second use costs no failure", async () => {
  const used = new Set();
  const site = await startSite({
    "/": ({ socket }, response) => (used.has(socket) ? socket.destroy() : used.add(socket) && response.end("owl")),
  });
  const get = startClient();
  expect([(await get(site.origin)).status, (await get(site.origin)).status]).toEqual([200, 200]);
});

test("a private address is refused however it is spelled", async () => {
  const site = await startSite({ "/": "owl" });
  const get = startClient();
  for (const host of ["127.0.0.1", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]", "birds.test"]) {
    expect(await get(site.origin.replace("127.0.0.1", host), { allowPrivate: false })).toMatchObject({
      failure: "private",
    });
  }
  expect(site.requests).toEqual([]);
});

test("a connection opened with permission never serves a request without it", async () => {
  const site = await startSite({ "/": "owl" });
  const get = startClient();
  expect(await get(named(site))).toMatchObject({ status: 200 });
  expect(await get(named(site), { allowPrivate: false })).toMatchObject({ failure: "private" });
  expect(site.requests).toHaveLength(1);
});

test("a proxy gets the whole URL and its own password, but no request for a private address", async () => {
  const proxy = await startSite({ "http://far.test/a": "owl" });
  const lookup = async (name) => (name === "near.test" ? ["127.0.0.1"] : Promise.reject(new Error("unknown")));
  const get = startClient({ proxy: proxy.origin.replace("//", "//ann:pw@"), lookup });
  for (const host of ["near.test", "127.0.0.1", "localhost", "wiki"]) {
    expect(await get(`http://${host}/a`, { allowPrivate: false })).toMatchObject({ failure: "private" });
  }
  expect(await get("http://far.test/a", { allowPrivate: false })).toMatchObject({ status: 200, address: "" });
  expect(proxy.requests).toMatchObject([
    { headers: { host: "far.test", "proxy-authorization": `Basic ${btoa("ann:pw")}` } },
  ]);
});

test("connections to origins that are no longer visited are closed", async () => {
  const sockets = [];
  const site = await startSite({ "/": ({ socket }, response) => sockets.push(socket) && response.end() });
  const get = startClient();
  for (let host = 0; host < 520; host++) await get(site.origin.replace("127.0.0.1", `h${host}.test`));
  await expect.poll(() => sockets.filter((socket) => !socket.destroyed).length).toBeLessThanOrEqual(512);
  expect(sockets).toHaveLength(520);
}, 30_000);
