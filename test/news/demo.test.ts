import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { clientOf, launch, TOKEN } from "../support/freshet.js";
import { scratchFolder } from "../support/scratch.js";

test("the demo crawls its own web, breaks a story, and leaves nothing behind", async () => {
  const TMPDIR = await scratchFolder();
  const running = launch(["demo", "--port", "0", "--break-after", "1"], { TMPDIR, FRESHET_ADMIN_TOKEN: TOKEN });
  const address = () => /Freshet is at (\S+)/.exec(running.stdout)?.[1];
  await expect.poll(address, { timeout: 90_000 }).toBeDefined();
  const demo = clientOf(address());

  expect((await demo.paths("how do otters fish"))[0]).toBe("/otter");
  expect((await demo.status()).pages_indexed).toBeGreaterThan(30);
  await expect.poll(() => running.stdout, { timeout: 60_000 }).toContain('"weir" again');
  await demo.settle();
  const { qdf, hits } = await demo.search("weir");
  expect([qdf, hits[0].fresh, hits.filter(({ copies }) => copies).length]).toEqual([1, true, 1]);
  expect(hits.map(({ title }) => title)).toContain("Millrace Weir");
  expect((await demo.search("otter")).qdf).toBe(0);
  expect((await demo.must("GET", "/v1/news")).trending[0].word).toBe("weir");
  expect(await demo.sql("SELECT url FROM crawl_list WHERE status != 'indexed'")).toEqual([]);

  running.child.kill("SIGINT");
  expect((await running.ended).code).toBe(0);
  expect(readdirSync(TMPDIR).filter((name) => name.startsWith("freshet"))).toEqual([]);
});
