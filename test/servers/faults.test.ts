import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { freePort } from "../../scripts/services/server.mjs";
import { clientOf, launch } from "../support/freshet.js";
import { endStateOf, page } from "../support/pages.js";
import { scratchFolder } from "../support/scratch.js";
import { startSite } from "../support/site.js";
import { addSites, eventually, knownWeb, logOf, newCluster } from "./cluster.js";
import { kafkaAdmin, ownClickHouse, ownKafka } from "./servers.js";

test("starts before its servers, and outlives a kill of each in the middle of a crawl", async () => {
  const web = await knownWeb(1, 250);
  await web.calm.stop();
  const [kafka, clickHouse] = await Promise.all([ownKafka(), ownClickHouse()]);
  const { env, config } = await newCluster({ brokers: kafka.address, clickHouse: clickHouse.address });
  const port = String(await freePort());
  const args = ["--data", await scratchFolder(), "--port", port, "--delay", "30", ...config];
  const running = launch(["start", ...web.origins, ...args], env);
  const freshet = clientOf(`http://127.0.0.1:${port}`);
  const logged = (pattern) => logOf(running).filter((line) => pattern.test(line)).length;

  await eventually(() => logged(/^ClickHouse: .*ECONNREFUSED/)).toBe(1);
  await eventually(async () => (await freshet.call("GET", "/healthz")).status).toBe(200);
  expect((await freshet.call("GET", "/readyz")).status).toBe(503);
  await clickHouse.start();
  await eventually(() => logged(/^Kafka: .*ECONNREFUSED/)).toBe(1);
  await kafka.start();

  await eventually(() => freshet.paths("w1x").catch(() => [])).not.toEqual([]);
  for (const [share, server] of [
    [0.1, clickHouse],
    [0.5, kafka],
  ]) {
    await web.reaches(share);
    const outages = () => logged(new RegExp(`^${server.name}: .*trying again`));
    const before = outages();
    await server.stop("SIGKILL");
    await eventually(outages).toBeGreaterThan(before);
    await sleep(3000);
    expect(outages(), running.stderr).toBe(before + 1);
    expect(await freshet.paths("w1x")).not.toEqual([]);
    expect((await freshet.call("GET", "/v1/status")).status).toBe(503);
    await server.start();
  }

  await eventually(async () => (await freshet.call("GET", "/v1/status")).body.idle).toBe(true);
  expect(await endStateOf(freshet)).toEqual(web.expected);
  expect((await freshet.status()).dead_letters).toBe(0);
  expect(running.stderr).not.toContain("Warning");
  expect(logOf(running).length, running.stderr).toBeLessThan(20);
});

test("workers join, die, freeze and leave, and no host is asked faster than it allows", async () => {
  const DELAY_MS = 150;
  const web = await knownWeb(4, 110);
  await web.calm.stop();
  const cluster = await newCluster({ crawl: { delay_ms: DELAY_MS, per_host: 1 } });
  const [node, first, second] = await Promise.all([
    cluster.node(),
    cluster.worker("pipeline"),
    cluster.worker("pipeline"),
  ]);
  await addSites(node, web.sites);

  await web.reaches(0.1);
  expect((await node.status()).idle).toBe(false);
  first.child.kill("SIGKILL");
  const third = await cluster.worker("pipeline");

  await web.reaches(0.4);
  second.child.kill("SIGSTOP");
  // Every host goes on, so the frozen worker has lost its share.
  const frozenAt = performance.now();
  const movedOn = ({ requests }) => requests.at(-1).at > frozenAt + 2000;
  await Promise.all([sleep(7000), eventually(() => web.sites.filter(movedOn).length).toBeGreaterThan(1)]);
  second.child.kill("SIGCONT");

  await sleep(3000);
  third.child.kill("SIGTERM");
  expect(await third.ended).toMatchObject({ code: 0 });

  await node.settle();
  expect(await endStateOf(node)).toEqual(web.expected);
  for (const { requests } of web.sites) {
    // Arrival times are noted by this busy process, so a few requests are judged together.
    const spans = requests.slice(10).map(({ at }, before) => at - requests[before].at);
    expect(Math.min(...spans)).toBeGreaterThan(8 * DELAY_MS);
  }
});

test("a running query node that Kafka's retention overtakes builds its index again", async () => {
  const paths = ["/", "/missed", "/later"];
  const site = await startSite(Object.fromEntries(paths.map((path) => [path, page(`Otters at ${path}`)])));
  const cluster = await newCluster();
  const [awake, asleep] = await Promise.all([cluster.node(["pipeline"]), cluster.node()]);
  await addSites(awake, [site]);
  await awake.settle();
  asleep.running.child.kill("SIGSTOP");
  // Long enough for it to lose its place in its groups.
  await sleep(7000);
  await awake.refetch(`${site.origin}/missed`);
  const partitions = [0, 1, 2, 3].map((partition) => ({ partition, offset: "-1" }));
  const admin = await kafkaAdmin();
  for (const topic of ["pages.tokens", "pages.tokens-urgent"]) {
    await admin.fetchTopicOffsets(cluster.prefix + topic);
    await admin.deleteTopicRecords({ topic: cluster.prefix + topic, partitions });
  }
  await awake.refetch(`${site.origin}/later`);
  asleep.running.child.kill("SIGCONT");
  await eventually(async () => (await asleep.paths("otters").catch(() => [])).sort()).toEqual(paths.sort());
});
