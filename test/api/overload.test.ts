import { expect, test } from "vitest";
import { ADMIN, startApp } from "./app.js";

const NOTHING = { total: 0, qdf: 0, hits: [] };

function slowSearch() {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  return NOTHING;
}

test("a flood is shed with Retry-After, the operator and the probes are served, and then all is as before", async () => {
  const { get, statuses, seen } = await startApp({ max_wait_ms: 40 }, { search: slowSearch });
  const flood = Array.from({ length: 200 }, () => get("/v1/search?q=otter"));
  const spared = [get("/v1/search?q=otter", ADMIN), get("/readyz")];
  const shed = (await Promise.all(flood)).filter(({ status }) => status !== 200);
  expect(shed.length).toBeGreaterThan(0);
  expect(new Set(shed.map(({ status, headers }) => `${status} ${headers["retry-after"]}`))).toEqual(new Set(["503 1"]));
  expect(seen.searches).toHaveLength(201 - shed.length);
  expect(await Promise.all(spared)).toMatchObject([{ status: 200 }, { status: 200 }]);
  expect(await statuses({}, {}, {})).toEqual([200, 200, 200]);
});

test("a few slow searches at once are all answered", async () => {
  const { get } = await startApp({ max_wait_ms: 1 }, { search: slowSearch });
  const answers = await Promise.all(Array.from({ length: 12 }, () => get("/v1/search?q=otter")));
  expect(answers.filter(({ status }) => status === 200)).toHaveLength(12);
});

test("a burst of quick searches does not count as that many in flight", async () => {
  const { get } = await startApp({ max_in_flight: 4, max_wait_ms: 60_000 });
  const answers = await Promise.all(Array.from({ length: 100 }, () => get("/v1/search?q=otter")));
  expect(answers.filter(({ status }) => status === 200)).toHaveLength(100);
});

test("requests that wait on a stuck store are bounded, and searches go on", async () => {
  const waiting = [];
  const submit = () => new Promise((resolve) => waiting.push(resolve));
  const { send, statuses } = await startApp({ max_in_flight: 2 }, { operations: { submit } });
  const post = () => send("POST", "/v1/urls", {}, { urls: [] });
  const held = [post(), post()];
  await expect.poll(() => waiting.length, { timeout: 30_000 }).toBe(2);
  expect((await post()).status).toBe(503);
  expect(await statuses({})).toEqual([200]);
  for (const resolve of waiting) resolve({ accepted: 0, rejected: [] });
  expect(await Promise.all(held)).toMatchObject([{ status: 202 }, { status: 202 }]);
});
