import { expect, inject } from "vitest";
import { configured, crawled, launch, startFreshet, TOKEN } from "../support/freshet.js";
import { endStateOf, generatedSite } from "../support/pages.js";
import { startSite } from "../support/site.js";
import { ownClickHouse, testKafkaSettings } from "./servers.js";

export const eventually = (read) => expect.poll(read, { timeout: 120_000, interval: 20 });

/** Topics and tables of the test's own, and ways to start Freshet on them. */
export async function newCluster({ brokers = inject("brokers"), clickHouse, kafka, cluster, ...settings } = {}) {
  const env = {
    FRESHET_KAFKA_BROKERS: brokers,
    FRESHET_CLICKHOUSE_URL: clickHouse ?? (await (await ownClickHouse()).start()).address,
    FRESHET_ADMIN_TOKEN: TOKEN,
  };
  const topics = { ...testKafkaSettings(), ...kafka };
  const config = await configured({
    ...settings,
    crawl: { delay_ms: 0, per_host: 8, parse_threads: 1, ...settings.crawl },
    cluster: { ...cluster, kafka: topics },
  });
  return {
    ...{ env, config, prefix: topics.prefix },
    /** `freshet run api …`, once it answers. */
    node: (args = [], options = {}) =>
      startFreshet(["api", ...args, ...config], { command: "run", ...options, env: { ...env, ...options.env } }),
    async worker(...args) {
      const running = launch(["run", ...args, ...config], env);
      await eventually(() => running.stdout !== "" || running.child.exitCode !== null).toBe(true);
      expect(running.stdout, running.stderr).toContain("Running");
      return running;
    },
  };
}

export const addSites = (node, sites) =>
  Promise.all(sites.map(({ origin }) => node.must("POST", "/v1/sources", { body: { url: origin, kind: "site" } })));

/** Sites on hosts of their own, and what an undisturbed crawl on one machine makes of them. */
export async function knownWeb(hosts, pagesEach) {
  const sites = await Promise.all(
    Array.from({ length: hosts }, (_, at) => startSite(generatedSite(pagesEach, at + 1), `127.0.0.${at + 1}`)),
  );
  const origins = sites.map(({ origin }) => origin);
  const calm = await crawled(origins);
  const expected = await endStateOf(calm);
  expect(expected.pages.n).toBe(hosts * pagesEach);
  const asked = () => sites.reduce((sum, { requests }) => sum + new Set(requests.map(({ path }) => path)).size, 0);
  const whole = asked();
  for (const site of sites) site.requests.length = 0;
  return {
    ...{ sites, origins, calm, expected, asked },
    /** Waits until this share of the crawl is done, and makes sure that some of it is left. */
    async reaches(share) {
      await eventually(asked).toBeGreaterThanOrEqual(whole * share);
      expect(asked()).toBeLessThan(whole);
    },
  };
}

export const logOf = ({ stderr }) =>
  stderr
    .split("\n")
    .filter(Boolean)
    .map((line) => (line.startsWith("{") ? JSON.parse(line).msg : line));
