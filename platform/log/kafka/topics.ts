import { crc32 } from "node:zlib";
import type { Admin } from "kafkajs";
import type { KafkaSettings } from "../../../schemas/settings/cluster.js";
import { TOPICS } from "../../../schemas/topics.js";
import type { Reconnecting } from "./client.js";

/** So often a process looks whether its topics are still there. */
const LOOK_AGAIN_MS = 30_000;

/** Creates topics, and says which partition a key belongs to. */
export class KafkaTopics {
  private readonly counts = new Map<string, number>();
  private lookedAt = 0;
  private creating: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly admin: Reconnecting<Admin>,
    private readonly settings: KafkaSettings,
  ) {}

  fullName = (topic: string): string => this.settings.prefix + topic;

  shortName = (fullName: string): string => fullName.slice(this.settings.prefix.length);

  partitionCount = (topic: string): number => this.counts.get(topic) as number;

  partitionOf = (topic: string, key: string): number => crc32(key) % this.partitionCount(topic);

  /** The first call also creates the topics that this process does not use, for other people's producers. */
  async ensure(topics: readonly string[]): Promise<void> {
    if (this.areKnown(topics)) return;
    const created = this.creating.then(() => this.create([...TOPICS.map(({ name }) => name), ...topics]));
    this.creating = created.catch(() => {});
    await created;
  }

  private areKnown(topics: readonly string[]): boolean {
    return performance.now() - this.lookedAt < LOOK_AGAIN_MS && topics.every((topic) => this.counts.has(topic));
  }

  private async create(topics: string[]): Promise<void> {
    if (this.areKnown(topics)) return;
    const wanted = [...new Set(topics)];
    const existing = new Set(await this.admin.use((admin) => admin.listTopics()));
    const missing = wanted.filter((topic) => !existing.has(this.fullName(topic)));
    if (missing.length > 0) {
      const layouts = missing.map((topic) => this.layout(topic));
      await this.admin.use((admin) => admin.createTopics({ topics: layouts, waitForLeaders: false }));
    }
    // A new topic is listed before its leaders serve it. Asking them waits for that; a write would fail in part.
    for (const topic of wanted.filter((topic) => missing.includes(topic) || !this.counts.has(topic))) {
      this.counts.set(topic, (await this.admin.use((admin) => admin.fetchTopicOffsets(this.fullName(topic)))).length);
    }
    this.lookedAt = performance.now();
  }

  private layout(topic: string) {
    const { partitions, replicas, retention_hours, max_message_mb } = this.settings;
    const hasNoKey = TOPICS.some(({ name, key }) => name === topic && !key);
    return {
      topic: this.fullName(topic),
      numPartitions: hasNoKey ? 1 : partitions,
      replicationFactor: replicas ?? -1,
      configEntries: [
        { name: "retention.ms", value: String(retention_hours * 3_600_000) },
        { name: "max.message.bytes", value: String(max_message_mb << 20) },
      ],
    };
  }
}
