import { expect, test } from "vitest";
import { Freshet } from "../../client/api.js";
import { submissions } from "../../client/topic.js";
import { urlsSubmitted } from "../../schemas/topics.js";
import { FAST, startFreshet, TOKEN } from "../support/freshet.js";
import { page } from "../support/pages.js";
import { startSite } from "../support/site.js";
import { startApp } from "./app.js";

test("the client adds a site, searches it, asks about it and removes it", async () => {
  const { origin } = await startSite({ "/": page("Otters & beavers"), "/heron": page("Herons") });
  const { url, settle } = await startFreshet(FAST);
  const freshet = new Freshet(`${url}/`, { token: TOKEN });

  expect(await freshet.addSource(origin)).toMatchObject({ url: `${origin}/`, kind: "site" });
  expect(await freshet.submit([`${origin}/heron`, "ftp://x"])).toMatchObject({ accepted: 1, rejected: [{}] });
  await settle();
  expect((await freshet.search("otters & beavers", { limit: 1 })).hits).toMatchObject([{ url: `${origin}/` }]);
  expect(await freshet.search("otters", { from: new Date(), lang: undefined })).toMatchObject({ total: 0 });
  expect(await freshet.suggest("hero")).toContain("herons");
  expect(await freshet.why(`${origin}/heron`)).toMatchObject({ status: "indexed" });
  expect(await freshet.sql("SELECT count() AS n FROM pages")).toEqual({ columns: ["n"], rows: [{ n: 2 }] });
  expect(await freshet.status()).toMatchObject({ pages_indexed: 2 });
  expect(await freshet.news({ limit: 1 })).toEqual({ stories: [], trending: [] });
  await freshet.removeSource(origin);
  expect(await freshet.sources()).toEqual([]);
});

test("a refusal carries its cause, its status and when to try again", async () => {
  const loading = new Freshet((await startApp({}, { isReady: () => false })).url);
  await expect(loading.status()).rejects.toMatchObject({ name: "FreshetError", status: 401 });
  await expect(loading.search("a")).rejects.toMatchObject({ status: 503, retryAfterSeconds: 1 });
  await expect(loading.search("a", { limit: 0 })).rejects.toThrow("limit: expected a whole number");
});

test("another server's page, or no answer at all, is an error", async () => {
  const { origin } = await startSite({ "/v1/status": page("Sign in"), "/v1/sources": () => {} });
  await expect(new Freshet(origin).status()).rejects.toThrow("not as Freshet does");
  await expect(new Freshet(origin, { timeoutMs: 20 }).sources()).rejects.toMatchObject({ name: "TimeoutError" });
});

test("submissions are what the public topic reads", () => {
  const url = 'https://rivers.test/"a"';
  const { topic, messages } = submissions([url]);
  expect([topic, submissions([], "own.").topic]).toEqual(["freshet.urls.submitted", "own.urls.submitted"]);
  expect(messages.map(({ value }) => urlsSubmitted.fromText(value))).toMatchObject([{ url }]);
});
