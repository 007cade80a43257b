import type avsc from "avsc";
import type { Topic } from "../../schemas/topics.js";
import type { Codec } from "./codec.js";
import { resolverFor } from "./schemas.js";

/** A zero byte, then the schema's id. */
const FRAME_BYTES = 5;
/** A producer that uses another registry's ids must not cost a look-up for each record. */
const ASK_AGAIN_MS = 200;

export interface SchemaSource {
  /** Of the topic's present schema. */
  idOf(topic: Topic): number;
  /** Gives nothing for an id that is not registered. */
  find(id: number): Promise<avsc.Type | undefined>;
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

export function createCodec(source: SchemaSource): Codec {
  const resolvers = new Map<string, Promise<avsc.Resolver>>();

  async function convert(topic: Topic, id: number, avro: Buffer): Promise<Buffer> {
    const key = `${topic.name} ${id}`;
    let resolver = resolvers.get(key);
    if (!resolver) {
      resolver = source.find(id).then((writer) => {
        if (!writer) throw new Error(`schema ${id} is not in the registry`);
        return resolverFor(topic, writer);
      });
      resolvers.set(key, resolver);
      resolver.catch(() => setTimeout(() => resolvers.delete(key), ASK_AGAIN_MS).unref());
    }
    return topic.shape.encode(topic.shape.type.fromBuffer(avro, await resolver));
  }

  return {
    frameOf(topic) {
      const frame = Buffer.alloc(FRAME_BYTES);
      frame.writeUInt32BE(source.idOf(topic), 1);
      return frame;
    },
    unframe(topic, value) {
      if (value.length >= FRAME_BYTES && value[0] === 0) {
        const id = value.readUInt32BE(1);
        const avro = value.subarray(FRAME_BYTES);
        return id === source.idOf(topic) ? avro : convert(topic, id, avro);
      }
      if (!topic.fromText) throw new Error("the record is not Avro in the schema registry's frame");
      return topic.shape.encode(topic.fromText(utf8.decode(value).trim()));
    },
  };
}
