import { expect, test } from "vitest";
import { freePort } from "../../scripts/services/server.mjs";
import { addSites, eventually, knownWeb, logOf, newCluster } from "./cluster.js";

const QUERIES = ["w1x", "w2x w9x", "w1ax OR w1bx", '"w1x w2x"', "w3x -w4x"];

test("two slices answer as one index does, and name the one that is down", async () => {
  const web = await knownWeb(2, 50);
  await web.calm.stop();
  const ports = await Promise.all([freePort(), freePort()]);
  const slices = ports.map((port) => `http://127.0.0.1:${port}`);
  const cluster = await newCluster({ cluster: { slices, slice_timeout_ms: 20_000 } });
  const slice = (number, options) =>
    cluster.node(["--slice", String(number), "--port", String(ports[number - 1])], options);
  // The first follows the topics, and the second is built from ClickHouse.
  const [whole, first] = await Promise.all([cluster.node(["pipeline"]), slice(1)]);
  await addSites(whole, web.sites);
  await whole.settle();
  let second = await slice(2);
  await whole.settle();

  const answer = async (node, q) => {
    const { total, hits, facets, missing_slices } = await node.search(q, { limit: 30, facets: true });
    return { total, facets, missing_slices, hits: hits.map((hit) => ({ ...hit, score: hit.score.toPrecision(9) })) };
  };
  for (const q of QUERIES) {
    for (const node of [first, second]) expect(await answer(node, q), q).toEqual(await answer(whole, q));
  }
  const all = await answer(whole, "w1x");
  expect(all.total).toBeGreaterThan(20);
  expect((await first.must("GET", "/v1/suggest?q=w1")).suggestions).toContain("w1x");

  await second.stop("SIGKILL");
  for (let times = 0; times < 5; times++) {
    const part = await answer(first, "w1x");
    expect(part.missing_slices).toEqual([2]);
    expect(part.total / all.total).toBeCloseTo(0.5, 0.2);
  }
  expect(await (await fetch(`${first.url}/?q=w1x`)).text()).toContain("some results may be missing");
  expect(logOf(first.running).filter((line) => line.startsWith("slice 2 of 2 at http"))).toHaveLength(1);

  // A folder that held another part of the pages is built again.
  await whole.stop();
  second = await slice(2, { data: whole.data });
  await eventually(() => answer(first, "w1x")).toEqual(all);
});
