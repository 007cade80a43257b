import { readdir, rm, stat, truncate } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { crawled, FAST, launch, run, startFreshet } from "../support/freshet.js";
import { endStateOf, generatedSite, page } from "../support/pages.js";
import { scratchFolder } from "../support/scratch.js";
import { startSite } from "../support/site.js";

const KILLS = Number(process.env.FRESHET_TEST_KILLS ?? 8);
const PAGES = KILLS * 60;

test("after kill -9 at any moment, a restart ends as an undisturbed crawl does", {
  timeout: KILLS * 30_000,
}, async () => {
  const site = await startSite(generatedSite(PAGES));
  const calm = await crawled([site.origin]);
  const expected = await endStateOf(calm);
  expect(expected.pages.n).toBe(PAGES);
  await calm.stop();

  const data = await scratchFolder();
  const moments = fc.sample(fc.tuple(fc.integer({ min: 1, max: 120 }), fc.integer({ min: 0, max: 400 })), KILLS);
  for (const [at, [requests, thenMs]] of moments.entries()) {
    const { child, ended } = launch(["crawl", "--data", data, ...FAST, site.origin]);
    const enough = site.requests.length + requests;
    // The first kill falls while the folder is being made.
    if (at === 0) await expect.poll(() => readdir(data), { timeout: 30_000, interval: 5 }).toContain("clickhouse");
    else while (site.requests.length < enough && child.exitCode === null) await sleep(2);
    await sleep(thenMs);
    child.kill("SIGKILL");
    await ended;
  }
  expect(await endStateOf(await crawled([], [], { data }))).toEqual(expected);
});

test("an acknowledged URL survives a kill, and Ctrl-C stops cleanly with a request in flight", async () => {
  const site = await startSite({ "/": page("Home"), "/late": () => {} });
  const first = await crawled([site.origin]);
  await first.must("POST", "/v1/urls", { body: { urls: [`${site.origin}/late`] } });
  await first.stop("SIGKILL");

  const asked = site.requests.length;
  const second = await startFreshet([], { data: first.data });
  await expect.poll(() => site.paths().slice(asked), { timeout: 30_000 }).toContain("/late");
  expect((await second.status()).idle).toBe(false);
  expect(await second.stop("SIGINT")).toMatchObject({ code: 0, stderr: "" });

  site.routes["/late"] = page("Latecomer");
  expect(await (await crawled([], [], { data: first.data })).paths("latecomer")).toEqual(["/late"]);
});

test("a serving index that is deleted or cut short is rebuilt, and a reindex changes nothing and fetches nothing", async () => {
  const site = await startSite(generatedSite(120));
  let freshet = await crawled([site.origin]);
  site.routes["/p7"] = { status: 410 };
  await freshet.refetch(`${site.origin}/p7`);
  const { data } = freshet;
  const expected = await endStateOf(freshet);
  const asked = site.requests.length;
  const folder = join(data, "serving-index");
  const cutShort = async () => {
    for (const name of await readdir(folder)) {
      const { size } = await stat(join(folder, name));
      if (size > 10_000) await truncate(join(folder, name), size >> 1);
    }
  };

  for (const damage of [() => rm(folder, { recursive: true }), cutShort]) {
    await freshet.stop();
    await damage();
    freshet = await crawled([], [], { data });
    expect(freshet.running.stderr).toContain("rebuilding");
    expect(await endStateOf(freshet)).toEqual(expected);
  }

  const parsed = async () => (await freshet.status()).stages.find(({ name }) => name === "parse").handled;
  const before = await parsed();
  expect(await run(["reindex", "--data", data])).toMatchObject({ code: 0 });
  expect(await parsed()).toBeGreaterThan(before + 100);
  expect(await endStateOf(freshet)).toEqual(expected);
  expect(site.requests).toHaveLength(asked);
});
