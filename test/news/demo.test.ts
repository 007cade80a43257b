import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { clientOf, launch, TOKEN } from "../support/freshet.js";
import { scratchFolder } from "../support/scratch.js";

test("the demo crawls its own web, answers, and leaves nothing behind", async () => {
  const TMPDIR = await scratchFolder();
  const running = launch(["demo", "--port", "0"], { TMPDIR, FRESHET_ADMIN_TOKEN: TOKEN });
  const address = () => /Freshet is at (\S+)/.exec(running.stdout)?.[1];
  await expect.poll(address, { timeout: 90_000 }).toBeDefined();
  const demo = clientOf(address());

  expect((await demo.paths("how do otters fish"))[0]).toBe("/otter");
  expect((await demo.status()).pages_indexed).toBeGreaterThan(30);
  expect(await demo.sql("SELECT url FROM crawl_list WHERE status != 'indexed'")).toEqual([]);

  running.child.kill("SIGINT");
  expect((await running.ended).code).toBe(0);
  expect(readdirSync(TMPDIR).filter((name) => name.startsWith("freshet"))).toEqual([]);
});
