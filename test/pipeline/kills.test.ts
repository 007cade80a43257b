import { readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { crawled, FAST, launch, runJson, startFreshet } from "../support/freshet.js";
import { endStateOf, generatedSite, page } from "../support/pages.js";
import { scratchFolder } from "../support/scratch.js";
import { startSite } from "../support/site.js";

const KILLS = Number(process.env.FRESHET_TEST_KILLS ?? 12);
const PAGES = KILLS * 30;
const ROUNDS = ["crawl", "crawl", "import", "submit", "crawl", "rebuild", "reindex", "backup"];

test("after kill -9 at any moment of any command, all ends as if undisturbed", {
  timeout: KILLS * 40_000,
}, async () => {
  const rounds = Array.from({ length: KILLS }, (_, at) => ROUNDS[at % ROUNDS.length]);
  const unlinked = rounds.flatMap((round, at) => (round === "submit" ? [`/unlinked${at}`] : []));
  const site = await startSite({
    ...generatedSite(PAGES),
    ...Object.fromEntries(unlinked.map((path) => [path, page(`Only ${path.slice(1)} was submitted`)])),
  });
  const scratch = await scratchFolder();
  const file = join(scratch, "pages.jsonl");
  const imported = Object.entries(generatedSite(PAGES, 2)).filter(([path]) => /^\/(p|$)/.test(path));
  await writeFile(
    file,
    imported.map(([path, html]) => JSON.stringify({ url: `https://a.test${path}`, html })).join("\n"),
  );

  const calmData = await scratchFolder();
  await runJson(["import", file, "--data", calmData]);
  const calm = await crawled([site.origin], [], { data: calmData });
  await calm.refetch(...unlinked.map((path) => site.origin + path));
  const expected = await endStateOf(calm);
  expect(expected.pages.n).toBe(PAGES * 2 + unlinked.length);
  await calm.stop();

  const data = await scratchFolder();
  /** Starts a command, and waits until it has the stores open. */
  async function begun(...args) {
    await rm(join(data, "control.json"), { force: true });
    const running = launch([...args, "--data", data]);
    const isOpen = async () => running.child.exitCode !== null || (await readdir(data)).includes("control.json");
    await expect.poll(isOpen, { timeout: 60_000, interval: 5 }).toBe(true);
    return running;
  }
  const starts = {
    async crawl(at, requests) {
      const enough = site.requests.length + requests;
      const running = launch(["crawl", "--data", data, ...FAST, site.origin]);
      // The first kill falls while the folder is being made.
      if (at === 0) await expect.poll(() => readdir(data), { timeout: 30_000, interval: 5 }).toContain("clickhouse");
      else while (site.requests.length < enough && running.child.exitCode === null) await sleep(2);
      return running;
    },
    async submit(at) {
      const freshet = await startFreshet(["--delay", "20", site.origin], { data });
      await freshet.must("POST", "/v1/urls", { body: { urls: [`${site.origin}/unlinked${at}`] } });
      return freshet.running;
    },
    rebuild: () => rm(join(data, "serving-index"), { recursive: true, force: true }).then(() => begun("search", "w1x")),
    import: () => begun("import", file),
    reindex: () => begun("reindex"),
    backup: (at) => begun("backup", join(scratch, `backup${at}`)),
  };
  const moments = fc.sample(fc.tuple(fc.nat(80), fc.nat(30)), KILLS);
  for (const [at, [requests, step]] of moments.entries()) {
    const { child, ended } = await starts[rounds[at]](at, requests + 1);
    await sleep(step ** 2);
    child.kill("SIGKILL");
    const { code, stderr } = await ended;
    expect(code, stderr).not.toBe(1);
  }
  // An import is acknowledged only by its exit.
  await runJson(["import", file, "--data", data]);
  expect(await endStateOf(await crawled([], [], { data }))).toEqual(expected);
});
