import kafkajs, { type Admin, type Kafka, type Producer } from "kafkajs";
import { batchesOf } from "../batches.js";
import { groupBy } from "../groups.js";
import {
  createKafka,
  isTooLarge,
  type KafkaOptions,
  kafkaUnavailable,
  onceSettled,
  Reconnecting,
} from "./kafka/client.js";
import { Membership } from "./kafka/membership.js";
import { KafkaOffsets } from "./kafka/offsets.js";
import { KafkaTopics } from "./kafka/topics.js";
import {
  type Log,
  type Message,
  type Position,
  type Reader,
  type Subscription,
  valueBytesIn,
  valueBytesOf,
} from "./log.js";

/** Calls `work` until it stops throwing `Unavailable`. */
export type Retry = (work: () => Promise<void>) => Promise<void>;

const REJOIN_MS = 500;
const REQUEST_BYTES = 8 << 20;
/** More than what Kafka adds to a record, alone in its batch. */
const OVERHEAD_BYTES = 128;

/** Connects on first use. While Kafka is down, calls throw `Unavailable`, and readers rejoin through `retry`. */
export function openKafkaLog(options: KafkaOptions, retry: Retry): Log {
  return new KafkaLog(createKafka(options), options, retry);
}

const bytesOf = (message: Message) => message.key.length + valueBytesOf(message) + OVERHEAD_BYTES;

class KafkaLog implements Log {
  private readonly admin: Reconnecting<Admin>;
  private readonly producer: Reconnecting<Producer>;
  private readonly topics: KafkaTopics;
  private readonly offsets: KafkaOffsets;
  private readonly subscriptions = new Set<Subscription>();
  private requestBytes = REQUEST_BYTES;

  constructor(
    private readonly kafka: Kafka,
    private readonly options: KafkaOptions,
    private readonly retry: Retry,
  ) {
    const createPartitioner = kafkajs.Partitioners.DefaultPartitioner;
    this.admin = new Reconnecting(() => kafka.admin());
    this.producer = new Reconnecting(() => kafka.producer({ allowAutoTopicCreation: false, createPartitioner }));
    this.topics = new KafkaTopics(this.admin, options);
    this.offsets = new KafkaOffsets(kafka, this.topics);
  }

  async append(messages: readonly Message[]): Promise<void> {
    const limit = this.options.max_message_mb << 20;
    const tooLarge = messages.find((message) => bytesOf(message) > limit);
    if (tooLarge) throw new Error(`a record of ${valueBytesOf(tooLarge)} bytes is over cluster.kafka.max_message_mb`);
    for (const request of batchesOf(messages, Math.min(limit, this.requestBytes), bytesOf)) await this.send(request);
  }

  /** A topic that someone else made may have a lower limit, which only its refusal tells. */
  private async send(messages: Message[]): Promise<void> {
    const byTopic = groupBy(messages, ({ topic }) => topic);
    await this.topics.ensure([...byTopic.keys()]);
    const topicMessages = [...byTopic].map(([topic, own]) => ({
      topic: this.topics.fullName(topic),
      messages: own.map(({ key, head, value }) => ({
        key,
        value: Buffer.concat(head ? [head, value] : [value]),
        partition: this.topics.partitionOf(topic, key),
      })),
    }));
    const isSent = await this.producer.use((producer) =>
      producer.sendBatch({ topicMessages, acks: -1 }).catch((error) => {
        if (!isTooLarge(error)) throw error;
      }),
    );
    if (isSent) return;
    if (messages.length === 1) {
      throw new Error(
        `a record of ${valueBytesOf(messages[0])} bytes is over max.message.bytes of ${topicMessages[0].topic}`,
      );
    }
    // The partitions that took their part get it again, so later requests start smaller.
    this.requestBytes = Math.min(this.requestBytes, valueBytesIn(messages) / 2);
    const half = messages.length >> 1;
    await this.send(messages.slice(0, half));
    await this.send(messages.slice(half));
  }

  async subscribe(reader: Reader): Promise<Subscription> {
    const position = structuredClone(reader.from);
    let membership: Membership;
    const join = async () => {
      if (!this.subscriptions.has(subscription)) return;
      await this.topics.ensure(reader.topics);
      await onceSettled(() => {
        membership = new Membership(this.kafka, this.options, this.topics, reader, position);
        return membership.join();
      });
      if (!this.subscriptions.has(subscription)) return membership.leave();
      // The retry gives up only when the process is stopping.
      membership.failed.then(rejoinAfter).catch(() => {});
    };
    // Joining may work where fetching does not, and must then neither be silent nor spin.
    const rejoinAfter = (failure: unknown) => {
      const notBefore = performance.now() + REJOIN_MS;
      return this.retry(() => (performance.now() < notBefore ? Promise.reject(kafkaUnavailable(failure)) : join()));
    };
    const subscription = {
      stop: async () => {
        if (this.subscriptions.delete(subscription)) await membership?.leave();
      },
    };
    this.subscriptions.add(subscription);
    await join().catch((error) => {
      this.subscriptions.delete(subscription);
      throw error;
    });
    return subscription;
  }

  /** Kafka keeps records for a time, whoever has yet to read them. */
  async hold(): Promise<void> {}

  starts(topics: readonly string[]): Promise<Position> {
    return this.offsets.starts(topics);
  }

  ends(topics: readonly string[]): Promise<Position> {
    return this.offsets.ends(topics);
  }

  committed(group: string, topics: readonly string[]): Promise<Position> {
    return this.offsets.committed(group, topics);
  }

  liveGroups(prefix: string): Promise<string[]> {
    return this.admin.use(async (admin) => {
      const known = (await admin.listGroups()).groups.map(({ groupId }) => groupId);
      const { groups } = await admin.describeGroups(known.filter((id) => id.startsWith(this.options.prefix + prefix)));
      return groups.filter(({ members }) => members.length > 0).map(({ groupId }) => this.topics.shortName(groupId));
    });
  }

  async close(): Promise<void> {
    await Promise.all([...this.subscriptions].map((subscription) => subscription.stop()));
    await Promise.all([this.admin.close(), this.producer.close(), this.offsets.close()]);
  }
}
