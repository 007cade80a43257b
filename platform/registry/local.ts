import type { Topic } from "../../schemas/topics.js";
import type { Codec } from "./codec.js";
import { createCodec } from "./framing.js";
import { ownSchemas, schemaId, type TopicSchema, typeOf } from "./schemas.js";

/** The codec of Freshet's own registry. `registered` gives the schemas that other people's producers added to it. */
export function createLocalCodec(registered?: () => Promise<TopicSchema[]>): Codec {
  const ids = new Map<Topic, number>();
  const own = ownSchemas();
  return createCodec({
    idOf: (topic) => ids.get(topic) ?? (ids.set(topic, schemaId(topic.shape.type)).get(topic) as number),
    async find(id) {
      const withId = (known: TopicSchema) => known.id === id;
      const found = own.find(withId) ?? (await registered?.())?.find(withId);
      return found && typeOf(found.schema);
    },
  });
}
