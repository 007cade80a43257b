import { kafkaSettings } from "../schemas/settings/cluster.js";
import { urlsSubmitted } from "../schemas/topics.js";

export interface Submissions {
  topic: string;
  messages: { key: string; value: string }[];
}

/** The public topic's Avro schema, for producers that frame records for a schema registry. */
export const urlSubmittedSchema = urlsSubmitted.shape.schema as object;

/** URLs as records of the public topic, in the form that kafkajs's `producer.send` takes. */
export const submissions = (urls: readonly string[], prefix = kafkaSettings.parse({}).prefix): Submissions => ({
  topic: prefix + urlsSubmitted.name,
  messages: urls.map((url) => ({ key: url, value: JSON.stringify({ url }) })),
});
