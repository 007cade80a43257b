import { describe, expect, onTestFinished, test, vi } from "vitest";
import { rateLimit } from "../../query-api/http/rate-limit.js";
import { ADMIN, READER, startApp, via } from "./app.js";

const BEHIND_PROXY = { trusted_proxies: ["127.0.0.1"] };
const [ONE, OTHER] = ["203.0.113.1", "203.0.113.2"];

describe("tokens", () => {
  test("only the admin token opens the routes that the description marks as the operator's", async () => {
    const { get, send } = await startApp();
    const guarded = Object.entries((await get("/openapi.json")).json.paths).flatMap(([path, methods]) =>
      Object.keys(methods)
        .filter((method) => methods[method].security[0]?.token)
        .map((method) => [method.toUpperCase(), path]),
    );
    expect(guarded.map(String)).toEqual(
      expect.arrayContaining(["GET,/v1/urls", "POST,/v1/sources", "DELETE,/v1/sources", "POST,/v1/sql"]),
    );
    for (const [method, path] of guarded) {
      const tries = [{}, { authorization: "Bearer admin-secre" }, { cookie: "token=admin-secret" }, READER];
      const answers = await Promise.all(tries.map((headers) => send(method, `${path}?token=admin-secret`, headers)));
      expect(answers.map(({ status }) => status)).toEqual([401, 401, 401, 403]);
    }
    expect(await get("/v1/status", ADMIN)).toMatchObject({ status: 200, headers: { "cache-control": "no-store" } });
  });

  test("a token lets a search see restricted pages, and a parameter does not", async () => {
    const { get, seen } = await startApp();
    for (const path of ["/v1/search?q=a&privileged=true", "/?q=a&privileged=true"]) await get(path);
    await get("/v1/search?q=a", { authorization: "Basic YTpi" });
    await get("/v1/search?q=a", READER);
    expect(seen.searches.map(({ privileged }) => privileged)).toEqual([false, false, false, true]);
  });
});

describe("rate limits", () => {
  test("a client past its limit is told when to come back, and others are served", async () => {
    const { get, statuses } = await startApp({ ...BEHIND_PROXY, requests_per_minute: 2 });
    expect(await statuses(via(ONE), via(`${ONE}:5000`), via(`::ffff:${ONE}`), via(OTHER))).toEqual([
      200, 200, 429, 200,
    ]);
    const { headers, json } = await get("/v1/suggest?q=ot", via(ONE));
    expect(Number(headers["retry-after"])).toSatisfy((seconds) => seconds >= 1 && seconds <= 30);
    expect(json.detail).toContain("2 requests a minute");
    expect((await get("/healthz", via(ONE))).status).toBe(200);
  });

  test("the admin token, direct loopback requests and unlimited clients are never counted", async () => {
    const { statuses } = await startApp({ ...BEHIND_PROXY, requests_per_minute: 1, unlimited: ["198.51.100.0/24"] });
    for (const headers of [{}, { ...ADMIN, ...via(ONE) }, via("198.51.100.7")]) {
      expect(await statuses(headers, headers, headers)).toEqual([200, 200, 200]);
    }
  });

  test("a forged header gains nothing, with or without a proxy", async () => {
    const direct = await startApp({ requests_per_minute: 1, unlimited: [OTHER] });
    const forged = [via(ONE), via(OTHER), via("127.0.0.1"), { forwarded: `for=${OTHER}` }, { "x-real-ip": OTHER }];
    expect(await direct.statuses(...forged)).toEqual([200, 429, 429, 429, 429]);
    const proxied = await startApp({ ...BEHIND_PROXY, requests_per_minute: 1, unlimited: [OTHER] });
    const chains = [ONE, `${OTHER}, ${ONE}`, `127.0.0.1, ${ONE}`, `junk,${ONE}, 127.0.0.1`];
    expect(await proxied.statuses(...chains.map(via))).toEqual([200, 429, 429, 429]);
  });

  test("an IPv6 client is counted by its subnet", async () => {
    const { statuses } = await startApp({ ...BEHIND_PROXY, requests_per_minute: 1 });
    const addresses = ["2001:db8:0:1::1", "[2001:db8:0:2::9]:443", "2001:db8:1::1"];
    expect(await statuses(...addresses.map(via))).toEqual([200, 429, 200]);
  });

  test("guesses at a token are counted", async () => {
    const { statuses } = await startApp({ requests_per_minute: 1 });
    const guess = { ...via(ONE), authorization: "Bearer guess" };
    expect(await statuses(guess, guess)).toEqual([401, 429]);
  });

  test("one who guesses too fast is not told of a right guess, and others keep their token's rights", async () => {
    const { statuses } = await startApp(BEHIND_PROXY);
    vi.spyOn(process, "uptime").mockReturnValue(100);
    onTestFinished(() => vi.restoreAllMocks());
    const guesses = Array.from({ length: 61 }, () => ({ ...via(ONE), authorization: "Bearer guess" }));
    expect((await statuses(...guesses)).slice(-2)).toEqual([401, 429]);
    expect(await statuses({ ...ADMIN, ...via(ONE) }, via(ONE), { ...ADMIN, ...via(OTHER) })).toEqual([429, 200, 200]);
  });

  test("submissions have a lower limit, shared by the API and the form", async () => {
    const { send, statuses } = await startApp({ limit_loopback: true, submissions_per_minute: 1 });
    expect((await send("POST", "/v1/urls", {}, { urls: ["https://rivers.test/a"] })).status).toBe(202);
    expect((await send("POST", "/submit", {}, "url=https://rivers.test/b")).status).toBe(429);
    expect(await statuses({})).toEqual([200]);
  });

  test("the allowance comes back with time, and a crowd does not use up anyone's", () => {
    const uptime = vi.spyOn(process, "uptime").mockReturnValue(100);
    onTestFinished(() => uptime.mockRestore());
    const count = rateLimit(7, "requests", "seed");
    for (let client = 0; client < 20_000; client++) count(`10.0.${client >> 8}.${client & 255}`);
    for (let request = 0; request < 7; request++) count(ONE);
    expect(() => count(ONE)).toThrow("Try again in 9 s");
    uptime.mockReturnValue(109);
    count(ONE);
    expect(() => count(ONE)).toThrow("The limit is 7");
  });
});

test("block and allow lists judge the client behind the proxy", async () => {
  const { statuses } = await startApp({ ...BEHIND_PROXY, allow: ["203.0.113.0/24"], block: [OTHER] });
  const chains = [ONE, OTHER, `::ffff:${OTHER}`, `${ONE}, ${OTHER}`, `${ONE}, 198.51.100.7`, "unknown"];
  expect(await statuses({}, ...chains.map(via))).toEqual([200, 200, 403, 403, 403, 403, 403]);
});

test("another origin's page may read when to try again", async () => {
  const { get } = await startApp({ requests_per_minute: 1 });
  const ask = () => get("/v1/search?q=a", { origin: "https://rivers.test", ...via("203.0.113.9") });
  await ask();
  expect(await ask()).toMatchObject({ status: 429, headers: { "access-control-expose-headers": "Retry-After" } });
});

test("pages of crawled sites and named origins may read searches, and none may read the operator's routes", async () => {
  const { get, send } = await startApp({ origins: ["https://Blog.test/"] });
  const allowed = async (path, origin, method = "GET") =>
    (await send(method, path, { ...ADMIN, origin })).headers["access-control-allow-origin"];
  for (const origin of ["https://rivers.test", "https://blog.test"]) {
    expect(await allowed("/v1/search?q=a", origin)).toBe(origin);
    expect(await allowed("/v1/suggest", origin, "OPTIONS")).toBe(origin);
    expect(await allowed("/v1/status", origin)).toBeUndefined();
    expect(await allowed("/v1/sql", origin, "OPTIONS")).toBeUndefined();
  }
  for (const origin of ["https://rivers.test.other.test", "http://rivers.test", "null"]) {
    expect(await allowed("/v1/search?q=a", origin)).toBeUndefined();
  }
  expect((await get("/v1/search?q=a")).headers.vary).toBe("Origin");
});
