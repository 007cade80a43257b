import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { freePort, Server } from "../../scripts/services/server.mjs";
import { clientOf, run, startFreshet } from "../support/freshet.js";
import { endStateOf } from "../support/pages.js";
import { scratchFolder } from "../support/scratch.js";
import { addSites, eventually, knownWeb, logOf, newCluster } from "./cluster.js";

const ROOT = join(import.meta.dirname, "../..");

async function startBalancer(port, addresses) {
  const variables = Object.entries({ BIND: port, ...addresses }).map(([name, at]) => `FRESHET_${name}=127.0.0.1:${at}`);
  const args = [...variables, "haproxy", "-db", "-f", join(ROOT, "deploy/haproxy.cfg")];
  const logFile = join(await scratchFolder(), "haproxy.log");
  const balancer = new Server({ name: "HAProxy", command: "env", args, port, logFile });
  onTestFinished(() => balancer.stop());
  await balancer.start();
}

function keepSearching(url) {
  const statuses = [];
  let isOn = true;
  const searching = (async () => {
    for (; isOn; await sleep(40)) {
      const reply = await fetch(`${url}/v1/search?q=w1x`);
      await reply.text();
      statuses.push(reply.status);
    }
  })();
  onTestFinished(() => {
    isOn = false;
  });
  return {
    more: (count, from = statuses.length) => eventually(() => statuses.length).toBeGreaterThan(from + count),
    stop() {
      isOn = false;
      return searching.then(() => statuses);
    },
  };
}

test("searches through the balancer succeed while query nodes die, freeze and are replaced", async () => {
  const web = await knownWeb(1, 150);
  await web.calm.stop();
  const cluster = await newCluster({ crawl: { delay_ms: 20 }, api: { unlimited: ["127.0.0.0/8"] } });
  const [port, QUERY_1, QUERY_2, WEB_1] = await Promise.all([0, 1, 2, 3].map(freePort));
  const balanced = clientOf(`http://127.0.0.1:${port}`);
  const nodeAt = (at) => cluster.node(["--port", String(at)]);
  const [first, second] = await Promise.all([nodeAt(QUERY_1), nodeAt(QUERY_2), cluster.worker("pipeline")]);
  await startBalancer(port, { QUERY_1, QUERY_2, WEB_1 });
  const searches = keepSearching(balanced.url);

  await addSites(balanced, web.sites);
  await web.reaches(0.3);
  await first.stop("SIGKILL");
  await balanced.settle();
  const replacement = await nodeAt(QUERY_1);
  expect(logOf(replacement.running)).toContain("rebuilding the serving index from ClickHouse");
  await balanced.settle();
  expect(await endStateOf(replacement)).toEqual(web.expected);
  for (const q of ["w1x", "w2x w9x"]) expect((await replacement.search(q)).hits).toEqual((await second.search(q)).hits);

  // From here only the replacement can answer, so the balancer must have taken it in.
  await searches.more(60);
  second.running.child.kill("SIGSTOP");
  await searches.more(20);
  expect(new Set(await searches.stop())).toEqual(new Set([200]));

  const front = await startFreshet(["web", "--api", balanced.url, "--port", String(WEB_1)], { command: "run" });
  const [best] = (await replacement.search("w1x")).hits;
  await eventually(async () => (await fetch(`${front.url}/?q=w1x`)).text()).toContain(best.url);
  expect(await (await fetch(`${balanced.url}/?q=w1x`)).text()).toContain(best.url);
  const filtered = { token: null, offset: 2, facets: true, site: "127.0.0.1" };
  const { took_ms: _, ...direct } = await replacement.search("w2x", filtered);
  expect(await front.search("w2x", filtered)).toMatchObject(direct);
  const submitted = await front.must("POST", "/v1/urls", { token: null, body: { urls: [best.url, "http://a.test/"] } });
  expect(submitted.accepted).toBe(1);
  expect((await front.call("GET", "/v1/status")).status).toBe(401);

  await replacement.stop();
  await eventually(async () => (await front.call("GET", "/readyz")).status).toBe(503);
});

test("run names what it lacks", async () => {
  expect((await run(["run", "fetch"])).stderr).toMatch(/needs FRESHET_KAFKA_BROKERS and FRESHET_CLICKHOUSE_URL/);
  expect((await run(["run", "fetch-news"])).stderr).toMatch(/no stage "fetch-news": the stages are admit/);
  expect((await run(["run", "web"])).stderr).toMatch(/--api http/);
});

test("the compose file has no default password, checks every server and publishes only the balancer", () => {
  const config = (secrets) =>
    execFileSync("docker-compose", ["-f", "docker-compose.kafka.yml", "config", "--format", "json"], {
      cwd: ROOT,
      env: { PATH: process.env.PATH, ...secrets },
      stdio: "pipe",
    });
  expect(() => config({ FRESHET_ADMIN_TOKEN: "a" })).toThrow(/CLICKHOUSE_PASSWORD/);
  expect(() => config({ CLICKHOUSE_PASSWORD: "b" })).toThrow(/FRESHET_ADMIN_TOKEN/);
  const services = Object.entries(JSON.parse(config({ FRESHET_ADMIN_TOKEN: "a", CLICKHOUSE_PASSWORD: "b" })).services);
  expect(services.filter(([, { ports }]) => ports).map(([name]) => name)).toEqual(["balancer"]);
  // Freshet's own check is in the Dockerfile.
  expect(services.filter(([, { build, healthcheck }]) => !build && !healthcheck)).toEqual([]);
});
