import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { SchemaRegistry } from "@kafkajs/confluent-schema-registry";
import { expect, test } from "vitest";
import { schemaId, typeOf } from "../../platform/registry/schemas.js";
import { crawled, runJson, TOKEN } from "../support/freshet.js";
import { page } from "../support/pages.js";
import { startSite } from "../support/site.js";
import { addSites, eventually, newCluster } from "./cluster.js";

const ROOT = join(import.meta.dirname, "../..");
const CODECS = ["none", "gzip", "snappy", "lz4", "zstd"];

function pipe(input, command, args, env = {}) {
  const running = promisify(execFile)(command, args, { cwd: ROOT, env: { ...process.env, ...env } });
  running.child.stdin.end(input);
  return running;
}

test("takes URLs from kcat and from the manual's producer, and sets aside what it cannot read", async () => {
  const site = await startSite({
    "/": page("Home"),
    "/sent/*": (request, response) => response.end(page(request.url)),
  });
  const cluster = await newCluster();
  const node = await cluster.node();
  // The worker takes the node for somebody else's registry.
  cluster.env.FRESHET_SCHEMA_REGISTRY_URL = `${node.url}/registry`;
  await Promise.all([cluster.worker("pipeline"), addSites(node, [site])]);
  const topic = `${cluster.prefix}urls.submitted`;
  const kcat = (input, ...args) =>
    pipe(input, "kcat", ["-P", "-b", cluster.env.FRESHET_KAFKA_BROKERS, "-t", topic, "-p", "0", ...args]);
  const sent = (name) => `${site.origin}/sent/${name}`;
  const fetched = () => site.paths().flatMap((path) => /^\/sent\/(.*)/.exec(path)?.[1] ?? []);

  await kcat('{"link": 1}\nno url at all\n');
  for (const codec of CODECS) {
    // A batch that would not shrink is sent as it is.
    const json = JSON.stringify({ url: sent(`${codec}-json`), padding: "a".repeat(2000) });
    await kcat(`${sent(`${codec}-text`)}\r\n${json}\n`, "-z", codec);
  }
  const [, example] = /```js\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/kafka.md"), "utf8"));
  const script = example.replace("freshet.urls.submitted", topic);
  await pipe(script, process.execPath, ["--input-type=module", "-", sent("avro")], {
    ...cluster.env,
    REGISTRY: `${node.url}/registry`,
  });

  const fields = [
    { name: "team", type: "int" },
    { name: "url", type: "string" },
  ];
  const schema = { type: "record", name: "UrlSubmitted", namespace: "shop", fields };
  const frame = Buffer.alloc(5);
  frame.writeUInt32BE(schemaId(typeOf(schema)), 1);
  await kcat(Buffer.concat([frame, typeOf(schema).toBuffer({ team: 7, url: sent("foreign") })]), "-D", "<end>");

  await node.settle();
  expect(fetched().sort()).toEqual(["avro", ...CODECS.flatMap((codec) => [`${codec}-json`, `${codec}-text`])].sort());
  const command = (...args) => runJson(["dead-letters", "--server", node.url, ...args], cluster.env);
  const listed = JSON.stringify(await command());
  expect((await node.status()).dead_letters).toBe(3);
  for (const reason of [/has no \\"url/, /no url at all/, /is not in the registry/]) expect(listed).toMatch(reason);

  const registry = new SchemaRegistry({ host: `${node.url}/registry`, auth: { username: "any", password: TOKEN } });
  await registry.register({ type: "AVRO", schema: JSON.stringify(schema) }, { subject: `${topic}-value` });
  await command("--replay");
  await eventually(fetched).toContain("foreign");
  await node.settle();
  expect((await node.status()).dead_letters).toBe(2);
});

test("a pool alone fetches its hosts, whatever the others are doing, and the largest page gets through", async () => {
  const MOST_BYTES = 30 << 20;
  const start = `${page("Flood warning")}<!--`;
  const noise = Buffer.alloc(MOST_BYTES - start.length);
  for (let at = 0; at < noise.length; at++) noise[at] = 64 + Math.floor(Math.random() * 60);
  const bulk = await startSite({ "/": page("Archive") }, "127.0.0.1");
  const wire = await startSite({ "/": { body: Buffer.concat([Buffer.from(start), noise]) } }, "127.0.0.2");
  const cluster = await newCluster({
    crawl: { max_page_bytes: MOST_BYTES },
    cluster: { pools: { wire: ["127.0.0.2"] } },
  });
  const lags = async () => (await node.status()).lag;
  const node = await cluster.node();
  const others = Object.keys(await lags()).filter((stage) => !/^(fetch|(serve|queue|trends)-)/.test(stage));
  const [pool] = await Promise.all([cluster.worker("fetch-wire"), cluster.worker(...others)]);
  await addSites(node, [bulk, wire]);

  await eventually(async () => (await node.search("flood")).total).toBe(1);
  expect(bulk.requests).toEqual([]);
  expect(await node.status()).toMatchObject({ idle: false, dead_letters: 0 });

  await eventually(async () => (await node.why(`${wire.origin}/`)).status).toBe("indexed");
  pool.child.kill("SIGTERM");
  await pool.ended;
  const asked = wire.requests.length;
  await node.must("POST", "/v1/urls", { body: { urls: [`${wire.origin}/later`] } });
  await cluster.worker("fetch");
  await eventually(async () => (await node.search("archive")).total).toBe(1);
  expect(wire.requests).toHaveLength(asked);
  expect((await lags())["fetch-wire"]).toBeGreaterThan(0);
});

test("a page that is too large for a record fails alone, with its reason", async () => {
  const noise = randomBytes(3 << 20).toString("base64");
  const site = await startSite({ "/": page("Home", "/huge", "/small"), "/huge": noise, "/small": page("Minnow") });
  const cluster = await newCluster({ kafka: { max_message_mb: 1 } });
  const freshet = await crawled([site.origin], cluster.config, { env: cluster.env });
  expect(await freshet.paths("minnow")).toEqual(["/small"]);
  expect((await freshet.why(`${site.origin}/huge`)).reason).toContain("max_message_mb");
});
