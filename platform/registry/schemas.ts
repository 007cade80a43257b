import { readFileSync } from "node:fs";
import avsc from "avsc";
import { TOPICS, type Topic } from "../../schemas/topics.js";
import { packagePath } from "../package-root.js";

/** For each topic, the schemas that were released, oldest first. `npm run record-schemas` adds to it. */
export const HISTORY_FILE = packagePath("schemas", "history.json");

export const readHistory = (): Record<string, unknown[]> => JSON.parse(readFileSync(HISTORY_FILE, "utf8"));

export const typeOf = (schema: unknown): avsc.Type => avsc.Type.forSchema(schema as avsc.Schema);

/** An id comes from the schema itself, so every process gives the same one without asking another. */
export const schemaId = (type: avsc.Type): number => type.fingerprint("sha256").readUInt32BE() >>> 1;

export interface TopicSchema {
  topic: string;
  id: number;
  schema: unknown;
}

/** Freshet's own schemas: for each topic the released ones, then the present one. */
export function ownSchemas(history = readHistory()): TopicSchema[] {
  return TOPICS.flatMap(({ name, shape }) => {
    const id = schemaId(shape.type);
    const released = (history[name] ?? []).map((schema) => ({ topic: name, id: schemaId(typeOf(schema)), schema }));
    return [...released.filter((old) => old.id !== id), { topic: name, id, schema: shape.schema }];
  });
}

/** The name that Confluent's clients give a topic's values. */
export const subjectOf = (prefix: string, topic: string): string => `${prefix}${topic}-value`;

/** Throws if the topic's readers could not read records in the writer's schema. */
export const resolverFor = ({ shape }: Topic, writer: avsc.Type): avsc.Resolver =>
  shape.type.createResolver(writer, { ignoreNamespaces: true });
