import { expect, test } from "vitest";
import { createLocalCodec } from "../../platform/registry/local.js";
import { ownSchemas, schemaId, typeOf } from "../../platform/registry/schemas.js";
import { pagesLinks, TOPICS, urlsSubmitted } from "../../schemas/topics.js";

const url = "https://owls.test/";
const read = async (value, codec = createLocalCodec(), topic = urlsSubmitted) =>
  topic.shape.decode(await codec.unframe(topic, Buffer.from(value)));

function framed(type, value) {
  const frame = Buffer.alloc(5);
  frame.writeUInt32BE(schemaId(type), 1);
  return Buffer.concat([frame, type.toBuffer(value)]);
}

test("every released schema can be read by its topic's present one", () => {
  for (const { topic, schema } of ownSchemas()) {
    const { type } = TOPICS.find(({ name }) => name === topic).shape;
    expect(() => type.createResolver(typeOf(schema)), topic).not.toThrow();
  }
});

test("a record is framed with a zero byte and its schema's id", async () => {
  const record = { ...(await read(url)), anonymous: true };
  const value = Buffer.concat([createLocalCodec().frameOf(urlsSubmitted), urlsSubmitted.shape.encode(record)]);
  expect(value).toEqual(framed(urlsSubmitted.shape.type, record));
  expect(await read(value)).toEqual(record);
});

test.each([url, ` ${url}\r\n`, `\uFEFF{"url": "${url}", "other": 1}`])("reads the text %j", async (text) => {
  expect(await read(text)).toMatchObject({ url, anonymous: false });
});

test("reads another schema once it is registered", async () => {
  const schema = { type: "record", name: "UrlSubmitted", fields: [{ name: "url", type: "string" }] };
  const registered = [];
  const codec = createLocalCodec(async () => registered);
  const value = framed(typeOf(schema), { url });
  await expect(read(value, codec)).rejects.toThrow(/not in the registry/);
  registered.push({ topic: urlsSubmitted.name, id: schemaId(typeOf(schema)), schema });
  await expect(read(value, codec), "the refusal is remembered for a moment").rejects.toThrow();
  await expect.poll(() => read(value, codec)).toMatchObject({ url, anonymous: false });
});

test("says why a value cannot be read", async () => {
  await expect(read('{"link": 1}')).rejects.toThrow(/no "url"/);
  await expect(read([0xff, 0xfe])).rejects.toThrow(/utf-8/);
  await expect(read(url, undefined, pagesLinks)).rejects.toThrow(/not Avro/);
});
