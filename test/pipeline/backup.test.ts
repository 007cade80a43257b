import { readdir, readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { crawled, run, runJson, startFreshet } from "../support/freshet.js";
import { endStateOf, generatedSite, page } from "../support/pages.js";
import { scratchFolder } from "../support/scratch.js";
import { startSite } from "../support/site.js";

test("a backup made in the middle of a crawl restores to one that ends as the original does", async () => {
  const site = await startSite({ ...generatedSite(300), "/unlinked": page("Acknowledged") });
  const scratch = await scratchFolder();
  const original = await startFreshet(["--delay", "15", site.origin]);
  await expect.poll(() => site.requests.length, { timeout: 60_000 }).toBeGreaterThan(40);
  await original.must("POST", "/v1/urls", { body: { urls: [`${site.origin}/unlinked`] }, token: null });
  await runJson(["backup", join(scratch, "midway"), "--data", original.data]);
  await original.settle();
  const expected = await endStateOf(original);
  expect(expected.pages.n).toBe(301);
  await original.stop();

  // Folder names are users' text too.
  const data = join(scratch, "it's {a,b} *");
  await runJson(["restore", join(scratch, "midway"), "--data", data]);
  expect(await endStateOf(await crawled([], [], { data }))).toEqual(expected);

  await runJson(["backup", join(scratch, "whole"), "--data", original.data]);
  const asked = site.requests.length;
  expect(await runJson(["restore", join(scratch, "whole"), "--data", join(scratch, "new")])).toEqual({
    pages_indexed: 301,
  });
  expect(await endStateOf(await crawled([], [], { data: join(scratch, "new") }))).toEqual(expected);
  expect(site.requests).toHaveLength(asked);
});

test("a backup overwrites nothing, and a damaged one restores nothing", async () => {
  const site = await startSite({ "/": page("Home") });
  const { data } = await crawled([site.origin]);
  const [backup, fresh] = [join(await scratchFolder(), "backup"), join(await scratchFolder(), "fresh")];
  const refusal = async (...args) => {
    const { code, stderr } = await run(args);
    expect(code).toBe(1);
    return stderr;
  };
  await symlink(await scratchFolder(), backup);
  await runJson(["backup", backup, "--data", data]);
  expect(await refusal("backup", backup, "--data", data)).toContain("already holds something");
  expect(await refusal("restore", data, "--data", fresh)).toContain("is not a Freshet backup");
  await runJson(["restore", backup, "--data", fresh]);
  expect(await refusal("restore", backup, "--data", fresh)).toContain("there is data here already");

  const [piece] = await readdir(backup);
  await writeFile(join(backup, piece), (await readFile(join(backup, piece))).subarray(1));
  const untouched = await scratchFolder();
  expect(await refusal("restore", backup, "--data", untouched)).toContain(`${piece} is not as it was written`);
  expect(await readdir(untouched)).toEqual([]);
});
