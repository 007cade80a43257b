import type { Broker, Cluster, Kafka, TopicOffsets } from "kafkajs";
import type { Position } from "../log.js";
import { Reconnecting } from "./client.js";
import type { KafkaTopics } from "./topics.js";

/** Only retention moves a topic's start, and a broker looks at that every few minutes. */
const STARTS_KEPT_MS = 5000;

/** kafkajs's admin client spends three requests on each topic. The client beneath it asks for all topics in one. */
function createCluster(kafka: Kafka): Cluster {
  const key = Object.getOwnPropertySymbols(kafka).find(({ description }) => description?.endsWith("createCluster"));
  return Reflect.get(kafka, key as symbol)({ allowAutoTopicCreation: false, metadataMaxAge: 300_000 });
}

/** Reads positions cheaply, since status and the jobs ask for them many times a second. */
export class KafkaOffsets {
  private readonly cluster: Reconnecting<Cluster>;
  private readonly coordinators = new Map<string, Broker>();
  private readonly knownStarts = new Map<string, { offsets: number[]; at: number }>();

  constructor(
    kafka: Kafka,
    private readonly topics: KafkaTopics,
  ) {
    this.cluster = new Reconnecting(() => {
      this.coordinators.clear();
      return createCluster(kafka);
    });
  }

  async starts(topics: readonly string[]): Promise<Position> {
    const position = await this.watermarks(topics, true);
    for (const topic of topics) this.knownStarts.set(topic, { offsets: [...position[topic]], at: performance.now() });
    return position;
  }

  ends(topics: readonly string[]): Promise<Position> {
    return this.watermarks(topics, false);
  }

  async committed(group: string, topics: readonly string[]): Promise<Position> {
    const ageOf = (topic: string) => performance.now() - (this.knownStarts.get(topic)?.at ?? -Infinity);
    if (topics.some((topic) => ageOf(topic) > STARTS_KEPT_MS)) await this.starts(topics);
    const groupId = this.topics.fullName(group);
    const { responses } = await this.cluster.use(async (cluster) => {
      const coordinator = this.coordinators.get(group) ?? (await cluster.findGroupCoordinator({ groupId }));
      this.coordinators.set(group, coordinator);
      return coordinator
        .offsetFetch({ groupId, topics: this.partitionsOf(topics) as TopicOffsets[] })
        .catch((error) => {
          this.coordinators.delete(group);
          throw error;
        });
    });
    const position = this.positionOf(responses);
    for (const topic of topics) {
      position[topic] = position[topic].map((at, n) => Math.max(at, this.knownStarts.get(topic)?.offsets[n] ?? 0));
    }
    return position;
  }

  close(): Promise<void> {
    return this.cluster.close();
  }

  private async watermarks(topics: readonly string[], fromBeginning: boolean): Promise<Position> {
    await this.topics.ensure(topics);
    const asked = this.partitionsOf(topics).map((topic) => ({ ...topic, fromBeginning }));
    return this.cluster.use(async (cluster) => {
      await cluster.addMultipleTargetTopics(asked.map(({ topic }) => topic));
      const offsets = await cluster.fetchTopicsOffset(asked).catch(async (error) => {
        await cluster.refreshMetadata();
        throw error;
      });
      return this.positionOf(offsets);
    });
  }

  private partitionsOf(topics: readonly string[]) {
    return topics.map((topic) => ({
      topic: this.topics.fullName(topic),
      partitions: Array.from({ length: this.topics.partitionCount(topic) }, (_, partition) => ({ partition })),
    }));
  }

  private positionOf(answers: TopicOffsets[]): Position {
    return Object.fromEntries(
      answers.map(({ topic, partitions }) => [
        this.topics.shortName(topic),
        partitions.toSorted((a, b) => a.partition - b.partition).map(({ offset }) => Number(offset)),
      ]),
    );
  }
}
