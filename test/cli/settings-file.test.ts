import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadSettings } from "../../cli/settings-file.js";
import { configured, FAST, launch, MAIN, run, runJson } from "../support/freshet.js";
import { page } from "../support/pages.js";
import { scratchFolder } from "../support/scratch.js";
import { startSite } from "../support/site.js";

const CLEAN = "# Ours\ncrawl:\n  delay_ms: 100\nsites:\n  - url: example.org\n    country: no\n";

const SPELLINGS = {
  "old line ends": CLEAN.replaceAll("\n", "\r"),
  "a byte-order mark and Windows line ends": `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`,
  tabs: CLEAN.replace("  delay", "\tdelay"),
  "fixed spaces": CLEAN.replaceAll(" ", "\u00a0").replace("#\u00a0", "# "),
  "a quoted number": CLEAN.replace("100", '"100"'),
  "JSON with a comment": '// Ours\n{"crawl": {"delay_ms": 100}, "sites": [{"url": "example.org", "country": "no"}]}',
};

test.each(Object.entries(SPELLINGS))("a settings file with %s is read as a clean one is", async (_, text) => {
  const config = join(await scratchFolder(), "settings");
  await writeFile(config, text);
  const sites = [{ url: "https://example.org/", country: "NO" }];
  expect(await loadSettings({ config })).toMatchObject({ crawl: { delay_ms: 100 }, sites });
});

test("a data folder keeps to its settings file until another is named", async () => {
  const site = await startSite({ "/": page("Home", "/drafts"), "/drafts": page("Drafts") });
  const data = ["--data", await scratchFolder()];
  const config = await configured({ sites: [{ url: site.origin, exclude: ["/drafts"] }] });
  await runJson(["crawl", ...data, ...FAST, ...config]);
  expect(await runJson(["crawl", ...data, ...FAST])).toMatchObject({ pages_indexed: 1 });

  await rm(config[1]);
  expect(await run(["crawl", ...data])).toMatchObject({ code: 1, stderr: expect.stringContaining(config[1]) });
  expect(await run(["run", "parse", ...data])).toMatchObject({ code: 1, stderr: expect.stringContaining(config[1]) });
  expect(await runJson(["status", ...data])).toMatchObject({ pages_indexed: 1 });
  expect(await runJson(["crawl", ...data, ...FAST, ...(await configured({}))])).toMatchObject({ pages_indexed: 2 });
});

test("settings that came through a pipe are asked for again", async () => {
  const data = ["--data", await scratchFolder()];
  const piped = launch(["crawl", ...data, "--config", "/dev/stdin"], {}, MAIN, ["sh", "-c", 'echo {} | "$@"', "sh"]);
  expect((await piped.ended).code).toBe(0);
  expect(await run(["crawl", ...data])).toMatchObject({ code: 1, stderr: expect.stringContaining("--config") });
});
