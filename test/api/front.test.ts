import { once } from "node:events";
import { createServer } from "node:http";
import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { createFront } from "../../query-api/tiers/front.js";
import { ApiSettings } from "../../schemas/settings/api.js";
import { startApp } from "./app.js";

async function startFront(nodeSettings = {}) {
  const node = await startApp(nodeSettings);
  const front = await createFront({
    api: node.url,
    settings: ApiSettings.parse({}),
    logger: pino({ level: "silent" }),
  });
  const server = createServer(front).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return (path) => fetch(`http://127.0.0.1:${server.address().port}${path}`);
}

test("a front passes on its node's rate limit", async () => {
  const get = await startFront({ requests_per_minute: 1 });
  expect((await get("/v1/search?q=otter")).status).toBe(200);
  const refused = await get("/v1/search?q=otter");
  expect(refused.status).toBe(429);
  expect(Number(refused.headers.get("retry-after"))).toBeGreaterThan(30);
});

test("a front claims neither stores nor the operator's routes", async () => {
  const get = await startFront();
  const metrics = await (await get("/metrics")).text();
  expect(metrics).toContain("freshet_ready 1");
  expect(metrics).not.toContain("freshet_stores_up");
  expect((await get("/v1/status")).status).toBe(404);
});
