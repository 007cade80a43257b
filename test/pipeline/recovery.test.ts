import { readdir, rm, stat, truncate } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { configured, crawled, run, startFreshet } from "../support/freshet.js";
import { endStateOf, generatedSite, page } from "../support/pages.js";
import { startSite } from "../support/site.js";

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

test("a serving index that is deleted under a running node is rebuilt", async () => {
  const site = await startSite({ "/": page("Home"), "/new": page("Newcomer") });
  const freshet = await crawled([site.origin]);
  await rm(join(freshet.data, "serving-index"), { recursive: true });
  await freshet.refetch(`${site.origin}/new`);
  expect([await freshet.paths("newcomer"), await freshet.paths("home")]).toEqual([["/new"], ["/"]]);
});

test("a copy takes the place of a page that keeps failing, until that works again", async () => {
  const text = page("Otters hold hands while they sleep");
  const site = await startSite({ "/": page("Home"), "/a": text, "/a-copy": text });
  const freshet = await crawled([site.origin]);
  const keptAfter = async (...paths) => {
    await freshet.refetch(...paths.map((path) => site.origin + path));
    return freshet.paths("otters");
  };
  expect(await keptAfter("/a", "/a-copy")).toEqual(["/a"]);
  site.routes["/a"] = { status: 500 };
  expect([await keptAfter("/a"), await keptAfter("/a")]).toEqual([["/a"], ["/a-copy"]]);
  site.routes["/a"] = text;
  expect(await keptAfter("/a")).toEqual(["/a"]);
});

test("hundreds of sites with a depth limit are crawled", async () => {
  const paths = Array.from({ length: 250 }, (_, at) => `/${at}/`);
  const site = await startSite(Object.fromEntries(paths.map((path) => [path, page(`Page ${path}`)])));
  const sites = paths.map((path) => ({ url: site.origin + path, max_depth: 1 }));
  const freshet = await crawled([], await configured({ sites }));
  expect((await freshet.status()).pages_indexed).toBe(250);
});
