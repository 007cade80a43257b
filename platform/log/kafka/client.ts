import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import { decompress as unzstd } from "fzstd";
import kafkajs from "kafkajs";
import { decompressFrame } from "lz4-napi";
import type { KafkaSettings } from "../../../schemas/settings/cluster.js";
import { messageOf, Unavailable, UserError } from "../../errors.js";
import "./mends.js";

const require = createRequire(import.meta.url);
const { CompressionCodecs, CompressionTypes } = kafkajs;

// Freshet sends nothing compressed, but other people's producers do. Only gzip is built in.
CompressionCodecs[CompressionTypes.Snappy] = require("kafkajs-snappy");
CompressionCodecs[CompressionTypes.LZ4] = () => ({ decompress: decompressFrame });
CompressionCodecs[CompressionTypes.ZSTD] = () => ({ decompress: async (data: Buffer) => Buffer.from(unzstd(data)) });

export interface KafkaOptions extends KafkaSettings {
  /** Each as host:port. */
  brokers: string[];
  password?: string;
}

function readPem(key: string, path: string | undefined): string | undefined {
  try {
    return path && readFileSync(path, "utf8");
  } catch (error) {
    throw new UserError(`cluster.kafka.tls.${key} cannot be read: ${messageOf(error)}`);
  }
}

export function createKafka({ brokers, tls, sasl, password }: KafkaOptions): kafkajs.Kafka {
  const malformed = brokers.find((broker) => !/^[\w.-]+:\d{1,5}$/.test(broker));
  if (malformed !== undefined) throw new UserError(`FRESHET_KAFKA_BROKERS: "${malformed}" is not host:port`);
  if (sasl && !password) throw new UserError("cluster.kafka.sasl needs a password in FRESHET_KAFKA_PASSWORD");
  return new kafkajs.Kafka({
    clientId: "freshet",
    brokers,
    ssl: tls && {
      ca: readPem("ca_file", tls.ca_file),
      cert: readPem("cert_file", tls.cert_file),
      key: readPem("key_file", tls.key_file),
    },
    sasl: sasl && ({ ...sasl, password } as kafkajs.SASLOptions),
    connectionTimeout: 5000,
    // Callers wait out an outage and report it once. These retries only find another broker or a new leader.
    retry: { retries: Math.max(3, brokers.length), initialRetryTime: 50, maxRetryTime: 500 },
    logLevel: kafkajs.logLevel.NOTHING,
  });
}

function rootCause(error: unknown): unknown {
  const { cause, errors } = error as { cause?: unknown; errors?: unknown[] };
  const inner = cause ?? errors?.[0];
  return inner ? rootCause(inner) : error;
}

export const kafkaUnavailable = (error: unknown): Unavailable =>
  error instanceof Unavailable ? error : new Unavailable(`Kafka: ${messageOf(rootCause(error))}`, { cause: error });

export const isTooLarge = (error: unknown): boolean =>
  ["MESSAGE_TOO_LARGE", "RECORD_LIST_TOO_LARGE"].includes((rootCause(error) as kafkajs.KafkaJSProtocolError).type);

/** A broker that is electing a leader or loading a group says so for a moment. That is no outage. */
export async function onceSettled<T>(work: () => Promise<T>, triesLeft = 50): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const { name, retriable } = rootCause(error) as kafkajs.KafkaJSError;
    if (name !== "KafkaJSProtocolError" || !retriable || triesLeft === 0) throw error;
    await sleep(200);
    return onceSettled(work, triesLeft - 1);
  }
}

/** A client that connects when first used, and is replaced after a failure, since kafkajs may not recover by itself. */
export class Reconnecting<Client extends { connect(): Promise<void>; disconnect(): Promise<void> }> {
  private current?: { client: Client; connected: Promise<void> };

  constructor(private readonly create: () => Client) {}

  async use<T>(work: (client: Client) => Promise<T>): Promise<T> {
    if (!this.current) {
      const client = this.create();
      this.current = { client, connected: client.connect() };
    }
    const used = this.current;
    try {
      await used.connected;
      return await onceSettled(() => work(used.client));
    } catch (error) {
      if (this.current === used) {
        this.current = undefined;
        used.client.disconnect().catch(() => {});
      }
      throw kafkaUnavailable(error);
    }
  }

  async close(): Promise<void> {
    await this.current?.client.disconnect().catch(() => {});
  }
}
