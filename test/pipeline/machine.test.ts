import { spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Database } from "../../platform/clickhouse/database.js";
import { embeddedConnections } from "../../platform/clickhouse/embedded.js";
import { sql } from "../../platform/clickhouse/sql.js";
import { crawled, startFreshet } from "../support/freshet.js";
import { endStateOf, generatedSite, page } from "../support/pages.js";
import { scratchFolder } from "../support/scratch.js";
import { startSite } from "../support/site.js";

// A small disk of the test's own needs a Linux mount namespace.
const canMount = spawnSync("unshare", ["-rm", "true"]).status === 0;

test.runIf(canMount)("a full disk is named once, search goes on, and work resumes when there is room", async () => {
  const site = await startSite(generatedSite(200));
  const expected = await endStateOf(await crawled([site.origin]));

  const disk = await scratchFolder();
  const within = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=200m disk "$0" && exec "$@"', disk];
  const freshet = await startFreshet(["--delay", "20", site.origin], { data: disk, within });
  await expect.poll(() => freshet.paths("w1x"), { timeout: 60_000 }).not.toEqual([]);
  const ballast = (name) => join(`/proc/${freshet.running.child.pid}/root`, disk, `ballast${name}`);
  let ballasts = 0;
  // Freshet frees a little now and then, so the disk is filled again until it is noticed.
  const filled = () => {
    expect(() => writeFileSync(ballast(ballasts++), Buffer.alloc(201 << 20))).toThrow("ENOSPC");
    return freshet.running.stderr;
  };
  await expect.poll(filled, { timeout: 60_000, interval: 300 }).toMatch(/disk is full/);
  await new Promise((wake) => setTimeout(wake, 3000));
  expect(await freshet.paths("w1x")).not.toEqual([]);

  while (ballasts > 0) rmSync(ballast(--ballasts), { force: true });
  await freshet.settle();
  expect(await endStateOf(freshet)).toEqual(expected);
  expect((await freshet.status()).dead_letters).toBe(0);
  expect(freshet.running.stderr.trim().split("\n").length, freshet.running.stderr).toBeLessThan(12);
});

test("after the clock was years ahead, pages are still revisited and can be asked for", async () => {
  const site = await startSite({ "/": page("Home", "/tide"), "/tide": page("Ebb") });
  const shift = "const { now } = Date; Date.now = () => now() + 1e11;";
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(shift)}` };
  const ahead = await crawled([site.origin], [], { env });
  expect(Date.parse((await ahead.why(`${site.origin}/tide`)).last_crawled_at)).toBeGreaterThan(Date.now() + 1e10);
  await ahead.stop();
  // ClickHouse's clock cannot be moved from here, so its record of the visits is.
  const database = new Database(await embeddedConnections(join(ahead.data, "clickhouse")));
  await database.run(sql`
    INSERT INTO freshet.known_urls (host, url, lastVisit)
    SELECT host, url, lastVisit + bitShiftLeft(toUInt64(1e11), 22) FROM freshet.known_urls FINAL`);
  await database.close();

  site.routes["/tide"] = page("Flood");
  const freshet = await crawled([], [], { data: ahead.data });
  expect(await freshet.paths("flood")).toEqual(["/tide"]);
  expect(Date.parse((await freshet.why(`${site.origin}/tide`)).next_crawl_at)).toBeLessThan(Date.now() + 1e9);

  // Slow, so that only the crawl list can tell that the fetch is under way.
  site.routes["/tide"] = (_request, response) =>
    setTimeout(() => response.setHeader("content-type", "text/html").end(page("Slack")), 1000);
  await freshet.refetch(`${site.origin}/tide`);
  expect(await freshet.paths("slack")).toEqual(["/tide"]);
});
