import { unescape as percentDecoded } from "node:querystring";
import { SchemaRegistry, SchemaType } from "@kafkajs/confluent-schema-registry";
import type { SchemaRegistryAPIClient } from "@kafkajs/confluent-schema-registry/dist/api/index.js";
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
  const auth = { username: percentDecoded(username), password: percentDecoded(password) };
  return new SchemaRegistry({
    host: origin + pathname.replace(/\/$/, ""),
    auth: username || password ? auth : undefined,
    retry: { retries: 0 },
    middlewares: [() => ({ prepareRequest: async (next) => (await next()).enhance({ timeout: 10_000 }) })],
  });
}

/** The client's own `register` would insist on one compatibility rule, and set it for a new subject. */
async function register(registry: SchemaRegistry, subject: string, schema: string): Promise<number> {
  const { api } = registry as unknown as { api: SchemaRegistryAPIClient };
  return (await api.Subject.register({ subject, body: { schema } })).data<{ id: number }>().id;
}

/** Registers the topics' schemas with someone else's registry, and frames records with the ids that it gives. */
export async function openRemoteCodec(url: string, prefix: string, topics: readonly Topic[]): Promise<Codec> {
  const registry = connect(url);
  const ids = new Map<string, number>();
  for (const { name, shape } of topics) {
    const subject = subjectOf(prefix, name);
    const schema = { type: SchemaType.AVRO, schema: JSON.stringify(shape.schema) } as const;
    try {
      // Looking first needs no right to write.
      const known = await registry.getRegistryIdBySchema(subject, schema).catch(() => undefined);
      ids.set(name, known ?? (await register(registry, subject, schema.schema)));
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
        // A registry with rights for each subject may never show this one.
        throw [undefined, 403].includes(statusOf(error)) ? error : unavailable(error);
      }
    },
  });
}
