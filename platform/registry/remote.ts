import { SchemaRegistry, SchemaType } from "@kafkajs/confluent-schema-registry";
import type { Topic } from "../../schemas/topics.js";
import { messageOf, Unavailable, UserError } from "../errors.js";
import type { Codec } from "./codec.js";
import { createCodec } from "./framing.js";
import { subjectOf, typeOf } from "./schemas.js";

const statusOf = (error: unknown) => (error as { status?: number }).status;

/** The HTTP client reports a refused connection as a 400, so only a few statuses are taken for an answer. */
const unavailable = (error: unknown) => new Unavailable(`the schema registry: ${messageOf(error)}`, { cause: error });

function connect(url: string): SchemaRegistry {
  if (!URL.canParse(url) || !/^https?:\/\//i.test(url)) {
    throw new UserError("FRESHET_SCHEMA_REGISTRY_URL takes an address like http://user:password@host:8081");
  }
  const { origin, pathname, username, password } = new URL(url);
  const auth = { username: decodeURIComponent(username), password: decodeURIComponent(password) };
  return new SchemaRegistry({
    host: origin + pathname.replace(/\/$/, ""),
    auth: username || password ? auth : undefined,
    retry: { retries: 0 },
    middlewares: [() => ({ prepareRequest: async (next) => (await next()).enhance({ timeout: 10_000 }) })],
  });
}

/** Registers the topics' schemas with someone else's registry, and frames records with the ids that it gives. */
export async function openRemoteCodec(url: string, prefix: string, topics: readonly Topic[]): Promise<Codec> {
  const registry = connect(url);
  const ids = new Map<string, number>();
  for (const { name, shape } of topics) {
    const subject = subjectOf(prefix, name);
    const schema = { type: SchemaType.AVRO, schema: JSON.stringify(shape.schema) } as const;
    try {
      // Looking first needs no right to write, and accepts whatever compatibility rule the subject has.
      const known = await registry.getRegistryIdBySchema(subject, schema).catch(() => undefined);
      ids.set(name, known ?? (await registry.register(schema, { subject })).id);
    } catch (error) {
      const isRefusal = [undefined, 401, 403, 404, 409, 422].includes(statusOf(error));
      throw isRefusal
        ? new UserError(`the schema registry refused ${subject}: ${messageOf(error)}`)
        : unavailable(error);
    }
  }
  return createCodec({
    idOf: ({ name }) => ids.get(name) as number,
    async find(id) {
      try {
        // The registry's client has its own copy of avsc, whose types this one does not take.
        return typeOf(JSON.parse(JSON.stringify(await registry.getSchema(id))));
      } catch (error) {
        if (statusOf(error) === 404) return undefined;
        throw statusOf(error) === undefined ? error : unavailable(error);
      }
    },
  });
}
