import { expect, test } from "vitest";
import { ago, newsOf, startPublisher } from "../news/support.js";
import { startFreshet } from "../support/freshet.js";
import { startSite } from "../support/site.js";
import { addSites, eventually, newCluster } from "./cluster.js";
import { listed, shardedServers } from "./servers.js";

test("a story reaches every query node while a bulk crawl is stuck", async () => {
  const bulk = await startSite({}, "127.0.0.1");
  const wire = await startPublisher([{ path: "/flood", title: "Flood at the weir", date: ago(0) }], {
    host: "127.0.0.2",
  });
  const cluster = await newCluster({
    clickHouse: listed(await shardedServers(2)),
    cluster: { pools: { wire: ["127.0.0.2"] } },
  });
  const node = await cluster.node();
  const isBulkOrNode = (stage) => /^(fetch$|parse$|(serve|queue|trends)-)/.test(stage);
  await cluster.worker(...Object.keys((await node.status()).lag).filter((stage) => !isBulkOrNode(stage)));
  await addSites(node, [bulk]);
  const urls = Array.from({ length: 5000 }, (_, at) => `${bulk.origin}/${at}`);
  await node.must("POST", "/v1/urls", { body: { urls } });

  await node.must("POST", "/v1/feeds", { body: { urls: [wire.feed] } });
  const story = [{ url: `${wire.origin}/flood`, fresh: true }];
  await eventually(async () => (await node.search("flood")).hits).toMatchObject(story);
  await eventually(() => wire.asked("/flood")).toBe(1);
  await eventually(() => node.sql("SELECT title FROM news")).toEqual([{ title: "Flood at the weir" }]);
  expect(bulk.requests).toEqual([]);

  const front = await startFreshet(["web", "--api", node.url], { command: "run" });
  await eventually(async () => (await fetch(front.url)).text()).toContain("Flood at the weir");

  const newcomer = await cluster.node();
  await eventually(async () => (await newcomer.search("flood")).hits).toMatchObject(story);
  expect((await newsOf(newcomer)).stories).toEqual((await newsOf(node)).stories);
});
