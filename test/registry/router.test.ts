import { once } from "node:events";
import { SchemaRegistry } from "@kafkajs/confluent-schema-registry";
import express from "express";
import { expect, onTestFinished, test } from "vitest";
import { Unavailable, UserError } from "../../platform/errors.js";
import { createLocalCodec } from "../../platform/registry/local.js";
import { registeredSchemas, registerSchema } from "../../platform/registry/registered.js";
import { openRemoteCodec } from "../../platform/registry/remote.js";
import { registryRouter } from "../../platform/registry/router.js";
import { TOPICS, urlsSubmitted } from "../../schemas/topics.js";
import { testDatabase } from "../support/database.js";
import { startSite } from "../support/site.js";

const subject = "freshet.urls.submitted-value";
const url = "https://owls.test/";
const withFields = (...fields) => ({
  type: "AVRO",
  schema: JSON.stringify({ type: "record", name: "UrlSubmitted", namespace: "shop", fields }),
});
const foreign = withFields({ name: "team", type: "int" }, { name: "url", type: "string" });
const json = (status, body) => ({ status, headers: { "content-type": "application/json" }, body });

async function startRegistry() {
  const database = await testDatabase();
  const shelf = {
    registeredSchemas: () => registeredSchemas(database),
    registerSchema: (added) => registerSchema(database, added),
  };
  const router = registryRouter({ shelf, prefix: "freshet.", isAdminToken: (token) => token === "s:cret" });
  const server = express().use("/registry", router).listen(0, "127.0.0.1");
  await once(server, "listening");
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  const host = `http://127.0.0.1:${server.address().port}/registry`;
  const client = (password) => new SchemaRegistry({ host, auth: { username: "any", password } });
  return { database, host, client, stop };
}

test("Confluent's client and Freshet read each other's records", async () => {
  const registry = (await startRegistry()).client("");
  const value = await registry.encode(await registry.getLatestSchemaId(subject), { url });
  const codec = createLocalCodec();
  const avro = await codec.unframe(urlsSubmitted, value);
  expect(await registry.decode(Buffer.concat([codec.frameOf(urlsSubmitted), avro]))).toMatchObject({
    url,
    anonymous: false,
  });
});

test("a producer's own schema can be read through the database and through the registry", async () => {
  const { database, host, client } = await startRegistry();
  const registry = client("s:cret");
  const { id } = await registry.register(foreign, { subject });
  expect(await client("s:cret").register(foreign, { subject })).toEqual({ id });
  const value = await registry.encode(id, { team: 7, url });
  const codecs = [createLocalCodec(() => registeredSchemas(database)), await openRemoteCodec(host, "freshet.", TOPICS)];
  for (const codec of codecs) {
    expect(urlsSubmitted.shape.decode(await codec.unframe(urlsSubmitted, value))).toMatchObject({ url });
    await expect(codec.unframe(urlsSubmitted, Buffer.from([0, 0, 0, 0, 9]))).rejects.toThrow(/not in the registry/);
  }
  expect(await client("").getLatestSchemaId(subject)).not.toBe(id);
  expect(await client("").getRegistryId(subject, 1001), "a version that no release will take").toBe(id);
});

test("a write needs the admin token and a schema that Freshet can read", async () => {
  const { database, host, client } = await startRegistry();
  await expect(client("wrong").register(foreign, { subject })).rejects.toMatchObject({ status: 401 });
  const unreadable = withFields({ name: "link", type: "string" });
  await expect(client("s:cret").register(unreadable, { subject })).rejects.toMatchObject({ status: 409 });
  const post = (body) =>
    fetch(`${host}/subjects/${subject}/versions`, {
      method: "POST",
      headers: { authorization: "Bearer s:cret" },
      body,
    });
  expect((await post('{"schema": "{"}')).status).toBe(422);
  expect((await post("{")).status).toBe(400);
  expect(await registeredSchemas(database)).toEqual([]);
});

test("a registry that is down is waited for, and one that refuses is the operator's to fix", async () => {
  const { host, stop } = await startRegistry();
  await expect(openRemoteCodec(host, "other.", TOPICS)).rejects.toThrow(UserError);
  const codec = await openRemoteCodec(host, "freshet.", TOPICS);
  stop();
  await expect(codec.unframe(urlsSubmitted, Buffer.from([0, 0, 0, 0, 9]))).rejects.toThrow(Unavailable);
  await expect(openRemoteCodec(host, "freshet.", TOPICS)).rejects.toThrow(Unavailable);
});

test("registering with someone else's registry leaves its compatibility rules alone", async () => {
  const subject = `/subjects/freshet.${urlsSubmitted.name}-value`;
  const other = await startSite({ [subject]: json(404, "{}"), [`${subject}/versions`]: json(200, '{"id": 7}') });
  const codec = await openRemoteCodec(other.origin, "freshet.", [urlsSubmitted]);
  expect(codec.frameOf(urlsSubmitted).readUInt32BE(1)).toBe(7);
  expect(other.paths()).toEqual([subject, `${subject}/versions`]);
});

test("a schema that the registry may not show is that record's fault, and no outage", async () => {
  const other = await startSite({ "/subjects/*": json(200, '{"id": 7}'), "/schemas/*": json(403, "{}") });
  const codec = await openRemoteCodec(other.origin, "freshet.", [urlsSubmitted]);
  const error = await codec.unframe(urlsSubmitted, Buffer.from([0, 0, 0, 0, 9])).catch((thrown) => thrown);
  expect(error).toMatchObject({ status: 403 });
  expect(error).not.toBeInstanceOf(Unavailable);
});
