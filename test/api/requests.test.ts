import fc from "fast-check";
import { expect, test } from "vitest";
import { Unavailable } from "../../platform/errors.js";
import { ADMIN, startApp } from "./app.js";

const PATIENT = { timeout: 30_000 };

test("parameters reach the engine in their plain form, however they were typed", async () => {
  const { get, seen } = await startApp();
  await get(
    "/v1/search?q=a+b%2B&limit=100&lang=pt_BR&country=de&site=+a.test:81&from=2026-03-01&to=2026-03-01&facets=1",
  );
  await get("/v1/search?q=&lang=&country=&site=&from=&to=2026-03-01T02:00:00%2B02:00&explain=True");
  const day = Date.UTC(2026, 2, 1);
  expect(seen.searches).toEqual([
    {
      ...{ q: "a b+", limit: 100, offset: 0, lang: "pt", country: "DE", site: "a.test:81" },
      ...{ from: day, to: day + 86_399_999, facets: true, privileged: false },
    },
    { q: "", limit: 10, offset: 0, to: day, explain: true, privileged: false },
  ]);
});

test.each([
  ["", "q: is required"],
  ["?q=a&q=b", "q: "],
  ["?q=a&limit=101", "limit: expected a whole number from 1 to 100"],
  ["?q=a&limit=1e1", "limit: "],
  ["?q=a&offset=1001", "offset: "],
  ["?q=a&from=2026-02-30", "from: expected a date"],
  ["?q=a&country=Germany", "country: expected a two-letter"],
  ["?q=a&explain=maybe", "explain: expected true or false"],
])("the search %s is refused with its cause", async (query, cause) => {
  const { status, headers, json } = await (await startApp()).get(`/v1/search${query}`);
  expect([status, headers["content-type"]]).toEqual([400, "application/problem+json"]);
  expect(json).toEqual({ type: "about:blank", title: "Bad Request", status, detail: expect.stringContaining(cause) });
});

test("the longest query fits in any script, and one more character is refused", async () => {
  const { get } = await startApp();
  const search = (length) => get(`/v1/search?q=${encodeURIComponent("水".repeat(length))}`);
  expect((await search(2000)).status).toBe(200);
  expect((await search(2001)).json.detail).toContain("limit of 2000");
  expect((await search(4000)).json).toMatchObject({ status: 431, detail: expect.stringContaining("32 KiB") });
});

test("no query string makes a route fail", async () => {
  const { get } = await startApp();
  const name = fc.constantFrom("q", "limit", "page", "lang", "site", "from", "to", "past", "url", "__proto__", "q[]");
  const odd = fc.constantFrom("%", "%ff", "%00", "%ED%A0%80", "0000-01-01", "9999-12-31T23:59:59-23:59", "-1", "day");
  const pairs = fc.array(fc.tuple(name, fc.oneof(odd, fc.string({ unit: "grapheme" }).map(encodeURIComponent))), {
    maxLength: 3,
  });
  const paths = fc.constantFrom("/v1/search?q=a&", "/v1/suggest?", "/?q=a&", "/?", "/submit?");
  await fc.assert(
    fc.asyncProperty(paths, pairs, async (path, all) => {
      expect([200, 400]).toContain((await get(path + all.map((pair) => pair.join("=")).join("&"))).status);
    }),
    { numRuns: 200 },
  );
});

test("bodies are checked, and a stranger's are held to lower limits", async () => {
  const { send, seen } = await startApp();
  const post = async (body, headers = {}) => (await send("POST", "/v1/urls", headers, body)).json;
  const urls = (count, length = 1) => ({ urls: Array(count).fill("u".repeat(length)) });
  expect((await post("{urls")).detail).toContain("not valid JSON");
  expect((await post({ urls: [1] })).detail).toContain("urls.0: ");
  expect((await post(undefined)).status).toBe(400);
  expect(await post(urls(101))).toMatchObject({ status: 413, detail: expect.stringContaining("at most 100") });
  expect(await post(urls(1, 2 ** 20))).toMatchObject({ status: 413, detail: expect.stringContaining("1048576") });
  expect(await post(`\ufeff${JSON.stringify(urls(100))}`)).toMatchObject({ accepted: 100 });
  expect(await post(urls(20_000, 100), ADMIN)).toMatchObject({ accepted: 20_000 });
  expect(seen.submitted.map(({ anonymous }) => anonymous)).toEqual([true, false]);
});

test("unknown routes and methods get problem documents", async () => {
  const { get, send } = await startApp();
  expect((await get("/v2/search")).json.status).toBe(404);
  expect((await get("/assets/%ff")).json.status).toBe(400);
  expect(await send("PUT", "/v1/urls")).toMatchObject({ status: 405, headers: { allow: "POST, GET" } });
  expect(await get("/console/?a=1")).toMatchObject({ status: 308, headers: { location: "../console?a=1" } });
});

test("a failure's cause goes to the log or the operator, never to a stranger", async () => {
  const submit = () => Promise.reject(new Unavailable("db-7 is down"));
  const search = () => Promise.reject(new Error("secret path"));
  const { get, send, seen } = await startApp({}, { search, operations: { submit } });
  expect(await get("/v1/search?q=a")).toMatchObject({ status: 500, text: expect.not.stringContaining("secret") });
  expect(seen.logs[0]).toMatchObject({ path: "/v1/search", err: { message: "secret path" } });
  const [stranger, operator] = await Promise.all([{}, ADMIN].map((as) => send("POST", "/v1/urls", as, { urls: [] })));
  expect(stranger).toMatchObject({ status: 503, headers: { "retry-after": "5" } });
  expect([stranger.text.includes("db-7"), operator.text.includes("db-7")]).toEqual([false, true]);
});

test("a node that is loading is alive but not ready", async () => {
  const { get } = await startApp({}, { isReady: () => false });
  const answers = await Promise.all(["/healthz", "/readyz", "/v1/search?q=a", "/?q=a"].map((path) => get(path)));
  expect(answers.map(({ status }) => status)).toEqual([200, 503, 503, 503]);
});

test("a search is recorded once, and neither the record nor the log says who made it", async () => {
  const { get, seen } = await startApp();
  for (const query of ["q=otter&offset=10", "q=otter&explain=1", "q=+", "q=otter"]) await get(`/v1/search?${query}`);
  await expect
    .poll(() => seen.recorded, PATIENT)
    .toEqual([
      {
        at: expect.any(Number),
        query: "otter",
        total: 1,
        tookMs: expect.any(Number),
        client: expect.any(Number),
        privileged: false,
      },
    ]);
  expect(seen.logs[0]).toMatchObject({ msg: "request", route: "GET /v1/search", status: 200 });
  expect(JSON.stringify(seen.logs)).not.toMatch(/otter|127\.0\.0\.1/);
});

test("metrics count requests by route and give the pipeline's state", async () => {
  const { get } = await startApp();
  for (const path of ["/v1/search?q=a", "/v1/search?q=b", "/v1/search", "/made-up"]) await get(path);
  const lines = (await get("/metrics")).text.split("\n");
  const duration = "freshet_http_request_duration_seconds";
  expect(lines).toEqual(
    expect.arrayContaining([
      `${duration}_bucket{le="+Inf",route="GET /v1/search",status="200"} 2`,
      `${duration}_count{route="GET /v1/search",status="400"} 1`,
      `${duration}_count{route="GET (unmatched)",status="404"} 1`,
      'freshet_stage_lag{stage="parse"} 4',
      "freshet_pages_indexed 3",
    ]),
  );
});

test("metrics answer while the stores hang", async () => {
  const { get } = await startApp({}, { operations: { status: () => new Promise(() => {}) } });
  const { text } = await get("/metrics");
  expect(text).toContain("freshet_stores_up 0");
  expect(text).not.toContain("freshet_pages_indexed");
});
