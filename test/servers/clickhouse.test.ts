import { expect, test } from "vitest";
import { run, runJson } from "../support/freshet.js";
import { endStateOf, page } from "../support/pages.js";
import { scratchFolder } from "../support/scratch.js";
import { addSites, knownWeb, newCluster } from "./cluster.js";
import { listed, ownClickHouse, shardedServers } from "./servers.js";

const ask = async (server, query) => (await fetch(server.address, { method: "POST", body: query })).text();

test("a crawl over two shards ends as on one machine, though the server in use freezes", async () => {
  const web = await knownWeb(2, 60);
  const [one, two, entrance] = await shardedServers(2, 3);
  const cluster = await newCluster({ clickHouse: listed([entrance, one, two]), crawl: { delay_ms: 20 } });
  const node = await cluster.node(["pipeline"]);
  await addSites(node, web.sites);
  await web.reaches(0.3);
  // Not a kill: run as a library, the engine aborts when another server's connection to it is reset.
  entrance.child.kill("SIGSTOP");
  await node.settle();
  expect(await endStateOf(node)).toEqual(web.expected);
  for (const shard of [one, two]) {
    expect(Number(await ask(shard, "SELECT uniqExact(url) FROM freshet_shard.page_tokens"))).toBeGreaterThan(30);
  }
  const env = { FRESHET_CLICKHOUSE_URL: listed([await ownClickHouse(), one, two]) };
  const afterDeadServer = await cluster.node([], { env });
  expect(await endStateOf(afterDeadServer)).toEqual(web.expected);

  for (const freshet of [node, web.calm]) {
    const { origin } = web.sites[0];
    await freshet.must("DELETE", "/v1/sources", { body: { url: origin } });
    await freshet.must("POST", "/v1/reindex", { body: {} });
    await freshet.settle();
  }
  expect(await endStateOf(node)).toEqual(await endStateOf(web.calm));
  for (const view of ["crawl_list", "schedule", "pages", "postings", "dictionary", "links", "ranks"]) {
    const count = `SELECT count() AS n FROM (SELECT * FROM ${view})`;
    expect(await node.sql(count), view).toEqual(await web.calm.sql(count));
  }
  expect(node.running.stderr).not.toContain("ClickHouse");
});

test("refuses servers that would each get a part of the crawl", async () => {
  const status = async (servers) => {
    const { env, config } = await newCluster({ clickHouse: listed(servers) });
    return run(["status", "--data", await scratchFolder(), ...config], env);
  };
  expect((await status(await shardedServers(0, 2))).stderr).toMatch(/do not hold the same tables/);
  expect((await status((await shardedServers(2)).slice(1))).stderr).toMatch(/has 2 servers: name all/);
});

test("move carries a folder into a cluster with no new crawl, and the crawl goes on from there", async () => {
  const web = await knownWeb(1, 80);
  await web.calm.stop();
  const cluster = await newCluster({ clickHouse: listed(await shardedServers(2)) });
  const early = await cluster.node();
  const move = ["move", "--data", web.calm.data, ...cluster.config];
  expect(await runJson(move, cluster.env)).toEqual({ pages_indexed: 80 });
  expect((await run(move, cluster.env)).stderr).toMatch(/data here already/);

  const sameFolder = await cluster.node(["pipeline"], { data: web.calm.data });
  await sameFolder.settle();
  for (const node of [early, sameFolder]) expect(await endStateOf(node)).toEqual(web.expected);
  expect(web.asked()).toBe(0);

  web.sites[0].routes["/p7"] = page("Latecomer");
  await early.refetch(`${web.origins[0]}/p7`);
  expect(await early.paths("latecomer")).toEqual(["/p7"]);
});
