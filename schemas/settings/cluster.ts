import { domainToASCII } from "node:url";
import { z } from "zod";

const file = (what: string) => z.string().min(1).optional().describe(`PEM file of ${what}.`);

export const kafkaSettings = z.strictObject({
  prefix: z
    .string()
    .regex(/^[\w.-]*$/, "use only letters, digits, dots, hyphens and underscores")
    .default("freshet.")
    .describe("Starts the name of every topic and consumer group."),
  partitions: z.int().min(1).max(1000).default(12).describe("For each new topic: the most processes a stage can use."),
  replicas: z.int().min(1).optional().describe("Copies of each new topic. Unset: the broker's default."),
  retention_hours: z.int().min(1).default(72).describe("How long a new topic keeps its records, read or not."),
  max_message_mb: z.int().min(1).max(90).default(64).describe("The largest record that a new topic takes."),
  session_timeout_ms: z
    .int()
    .min(1000)
    .default(10_000)
    .describe("How long a silent process keeps its partitions. Brokers refuse less than 6000 by default."),
  tls: z
    .strictObject({
      ca_file: file("the authority to trust, in place of the system's"),
      cert_file: file("this client's certificate"),
      key_file: file("this client's key"),
    })
    .optional()
    .describe("Connect with TLS. An empty object trusts the system's authorities."),
  sasl: z
    .strictObject({
      mechanism: z.enum(["plain", "scram-sha-256", "scram-sha-512"]).describe("How the password is proved."),
      username: z.string().min(1).describe("The account's name."),
    })
    .optional()
    .describe("Sign in with SASL. The password comes from FRESHET_KAFKA_PASSWORD."),
});
export type KafkaSettings = z.infer<typeof kafkaSettings>;

export const clusterSettings = z.strictObject({
  kafka: kafkaSettings.prefault({}).describe("Used when FRESHET_KAFKA_BROKERS is set."),
  pools: z
    .record(
      z.string().regex(/^[a-z0-9-]+$/, "use only small letters, digits and hyphens"),
      z.array(
        z
          .string()
          .trim()
          .toLowerCase()
          .regex(/^(\*\.)?[^\s/:*]+$/, "expected a host such as example.org or *.example.org")
          // Hosts are compared in the form that URLs give them.
          .transform((host) => domainToASCII(host) || host),
      ),
    )
    .default({})
    .describe("For each name, the hosts that only the stage fetch-NAME fetches. Used with Kafka."),
  slices: z
    .array(z.url({ protocol: /^https?$/ }))
    .default([])
    .describe("For each slice of the index, the address of its query node or of their balancer. See --slice."),
  slice_timeout_ms: z.int().min(1).default(2000).describe("How long a slice may take before it is left out."),
});
export type ClusterSettings = z.infer<typeof clusterSettings>;
