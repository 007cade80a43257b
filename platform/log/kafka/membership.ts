import { setImmediate as nextTurn } from "node:timers/promises";
import type { Batch, Consumer, EachBatchPayload, Kafka } from "kafkajs";
import type { KafkaSettings } from "../../../schemas/settings/cluster.js";
import { batchesOf } from "../../batches.js";
import { type Delivered, type Position, positionAfter, type Reader, valueBytesIn } from "../log.js";
import { rest } from "../pause.js";
import { kafkaUnavailable } from "./client.js";
import type { KafkaTopics } from "./topics.js";

const HEARTBEAT_MS = 1000;
/** A fetch returns as soon as a record arrives. This only bounds how late an idle reader sees a rebalance or a stop. */
const LONG_POLL_MS = 1500;
/** How long the group waits for a live member's batch, so that a long job is not started a second time. */
const REBALANCE_MS = 30 * 60_000;
const EMPTY = Buffer.alloc(0);

/** One stay in a consumer group, from joining until it is stopped or fails. */
export class Membership {
  /** Resolves when the consumer has failed for good. */
  readonly failed: Promise<unknown>;
  private readonly consumer: Consumer;
  private gathering?: { payloads: EachBatchPayload[]; done: Promise<void> };
  private lastRound: Promise<unknown> = Promise.resolve();
  private round = new AbortController();
  private heardAt = 0;
  private isRebalancing = false;
  private fail!: (reason: unknown) => void;
  private stopping = false;

  /** `position` stands in for the group's committed one, and is moved on as batches are handled. */
  constructor(
    kafka: Kafka,
    private readonly settings: KafkaSettings,
    private readonly topics: KafkaTopics,
    private readonly reader: Reader,
    private readonly position: Position = {},
  ) {
    this.consumer = kafka.consumer({
      groupId: settings.prefix + reader.group,
      sessionTimeout: settings.session_timeout_ms,
      rebalanceTimeout: REBALANCE_MS,
      heartbeatInterval: HEARTBEAT_MS,
      maxWaitTimeInMs: LONG_POLL_MS,
      maxBytes: reader.maxBytes,
      maxBytesPerPartition: reader.maxBytes,
      allowAutoTopicCreation: false,
      retry: { retries: 5, restartOnFailure: async () => false },
    });
    const { events } = this.consumer;
    this.failed = new Promise((resolve) => {
      this.fail = resolve;
    });
    this.consumer.on(events.CRASH, ({ payload }) => {
      this.isRebalancing = true;
      this.fail(payload.error);
    });
    // Every member has let go of its keys before any is given new ones.
    this.consumer.on(events.REBALANCING, () => {
      this.isRebalancing = true;
    });
    this.consumer.on(events.GROUP_JOIN, ({ payload }) => this.assign(payload.memberAssignment));
    this.consumer.on(events.HEARTBEAT, () => this.hear());
    // The marker that ends another producer's transaction reaches no handler, and would count as lag for ever.
    this.consumer.on(events.END_BATCH_PROCESS, async ({ payload: { topic, partition, batchSize, lastOffset } }) => {
      if (batchSize === 0) await this.consumer.commitOffsets([{ topic, partition, offset: `${+lastOffset + 1}` }]);
    });
  }

  async join(): Promise<void> {
    try {
      await this.consumer.connect();
      await this.consumer.subscribe({ topics: this.reader.topics.map(this.topics.fullName), fromBeginning: true });
      await this.consumer.run({
        autoCommit: false,
        // Every partition of a fetch arrives at once, to be handled as one batch.
        partitionsConsumedConcurrently: this.reader.topics.length * this.settings.partitions,
        eachBatch: (payload) => this.gather(payload),
      });
      if (this.heardAt === 0) throw await this.failed;
      await this.consumer.commitOffsets(this.offsetsOf(this.position));
    } catch (error) {
      await this.leave();
      throw kafkaUnavailable(error);
    }
  }

  async leave(): Promise<void> {
    this.stopping = true;
    this.round.abort();
    await this.lastRound;
    await this.consumer.disconnect().catch(() => {});
  }

  /** A process that was frozen or cut off has lost its keys, though nobody has told it yet. */
  private get hasLapsed(): boolean {
    return performance.now() - this.heardAt > this.settings.session_timeout_ms;
  }

  /** After a lapse only a new assignment counts: this answer may be old, and the reader has dropped its work. */
  private hear(): void {
    if (!this.hasLapsed) this.heardAt = performance.now();
    else if (!this.stopping) void this.leave().then(() => this.fail(new Error("the session has lapsed")));
  }

  private assign(assignment: Record<string, number[]>): void {
    this.heardAt = performance.now();
    this.isRebalancing = false;
    for (const offset of this.offsetsOf(this.position)) this.consumer.seek(offset);
    const isMember = () => !this.isRebalancing && !this.hasLapsed;
    this.reader.onAssigned?.(
      (topic, key) =>
        isMember() && (assignment[this.topics.fullName(topic)] ?? []).includes(this.topics.partitionOf(topic, key)),
    );
  }

  private gather(payload: EachBatchPayload): Promise<void> {
    if (!this.gathering) {
      const payloads: EachBatchPayload[] = [];
      const done = this.lastRound.then(nextTurn).then(() => {
        this.gathering = undefined;
        return this.whileBeating(payloads);
      });
      this.gathering = { payloads, done };
      this.lastRound = done.catch(() => {});
    }
    this.gathering.payloads.push(payload);
    return this.gathering.done;
  }

  /** kafkajs sends no heartbeat during a handler. One that fails means a rebalance, which cuts the round short. */
  private async whileBeating(payloads: EachBatchPayload[]): Promise<void> {
    const round = new AbortController();
    this.round = round;
    if (this.stopping) return;
    let failure: unknown;
    const beat = () =>
      payloads[0].heartbeat().catch((error) => {
        if (error.type === "REBALANCE_IN_PROGRESS") this.hear();
        failure = error;
        round.abort();
      });
    const beating = setInterval(beat, HEARTBEAT_MS);
    await this.deliver(
      payloads.map(({ batch }) => batch),
      round.signal,
    ).finally(() => clearInterval(beating));
    if (failure) throw failure;
  }

  private async deliver(fetched: Batch[], signal: AbortSignal): Promise<void> {
    const messages = fetched.flatMap(({ topic, partition, messages }) =>
      messages.map(({ key, value, offset }) => ({
        topic: this.topics.shortName(topic),
        partition,
        offset: Number(offset),
        key: key?.toString() ?? "",
        value: value ?? EMPTY,
      })),
    );
    for (const batch of batchesOf(messages, this.reader.maxBytes, ({ value }) => value.length)) {
      if (signal.aborted) return;
      try {
        await this.reader.handle(batch);
      } catch {
        this.stopping = true;
        return;
      }
      await this.commit(batch, fetched);
    }
    // A fetch that was cut by its size may have left out whole partitions, whose lag is then unseen.
    const isLarge = valueBytesIn(messages) > this.reader.maxBytes / 2;
    if (isLarge || fetched.some((batch) => batch.offsetLag() !== "0")) return;
    await rest(this.reader, signal);
  }

  private async commit(batch: Delivered[], fetched: Batch[]): Promise<void> {
    const reached = positionAfter(batch);
    for (const source of fetched) {
      const topic = this.topics.shortName(source.topic);
      const offsets = reached[topic];
      if (offsets?.[source.partition] === undefined) continue;
      const isWhole = offsets[source.partition] > Number(source.messages.at(-1)?.offset);
      if (isWhole) offsets[source.partition] = Number(source.lastOffset()) + 1;
      if (this.position[topic]) this.position[topic][source.partition] = offsets[source.partition];
    }
    await this.consumer.commitOffsets(this.offsetsOf(reached));
  }

  private offsetsOf(position: Position) {
    return this.reader.topics.flatMap((topic) =>
      (position[topic] ?? []).flatMap((offset, partition) => ({
        topic: this.topics.fullName(topic),
        partition,
        offset: String(offset),
      })),
    );
  }
}
