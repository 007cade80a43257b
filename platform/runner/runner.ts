import { setMaxListeners } from "node:events";
import { deadLetters, type Topic } from "../../schemas/topics.js";
import { messageOf, Unavailable } from "../errors.js";
import { type Delivered, type Position, positionAfter, valueBytesIn } from "../log/log.js";
import type { Logger } from "../logger.js";
import { type Stores, writeOutput } from "../stores.js";
import { Persistence } from "./persist.js";
import { Input, type Lent, Output, type Processor, type Received, type Refusal, type Step } from "./processor.js";

const DEFAULT_MAX_BYTES = 4 << 20;
/** A batch this small and quick shows a quiet pipeline, where latency matters more than batching. */
const TRICKLE = { records: 2, ms: 100 };
const SWAMPED_FOR_MS = 700;

/** Drives every processor: decoding, batching, retries, dead letters, back-pressure and offsets. */
export class Runner {
  private readonly stopper = new AbortController();
  private readonly stops: (() => Promise<void>)[] = [];
  /** The batches in hand of readers that are falling behind. */
  private readonly backlogs = new Map<Promise<void>, readonly Topic[]>();
  private swampedAt = Number.NEGATIVE_INFINITY;
  private readonly persistence: Persistence;

  constructor(
    private readonly stores: Stores,
    private readonly logger: Logger,
  ) {
    setMaxListeners(0, this.stopper.signal);
    this.persistence = new Persistence(logger, this.stopper.signal);
  }

  /** Waits out a store that is down. */
  readonly retry = <T>(work: () => Promise<T>): Promise<T> => this.persistence.retry(work);

  readonly lent: Lent = {
    stopping: this.stopper.signal,
    write: (output) => this.retry(() => writeOutput(this.stores, output)),
    writeInBackground: (output) => {
      this.lent.write(output).catch((error) => {
        if (!this.stopper.signal.aborted) throw error;
      });
    },
    roomIn: async (topic) => {
      const behind = [...this.backlogs].filter(([, reads]) => reads.includes(topic));
      await Promise.allSettled(behind.map(([batch]) => batch));
    },
  };

  /** Gives a function that stops this processor alone. */
  async start<Context>(processor: Processor<Context>, context: Context, from?: Position): Promise<() => Promise<void>> {
    const { name, reads, rest, maxBytes = DEFAULT_MAX_BYTES } = processor;
    const step = processor.create(context, this.lent);
    let fullBatches = 0;
    let restMs = 0;
    let lastTookMs = 0;
    const handle = async (batch: Delivered[]) => {
      const began = performance.now();
      const isFull = valueBytesIn(batch) > maxBytes * 0.9;
      fullBatches = isFull ? fullBatches + 1 : 0;
      const handled = this.process(processor, step, batch);
      if (fullBatches > 1) this.backlogs.set(handled, reads);
      await handled.finally(() => this.backlogs.delete(handled));
      if (fullBatches > 1 && !rest) this.swampedAt = performance.now();
      const tookMs = performance.now() - began;
      const isTrickle = batch.length <= TRICKLE.records && tookMs < TRICKLE.ms;
      // One slow batch, which may have waited out an outage, earns no long rest.
      restMs = rest && !isTrickle ? Math.min(rest.maxMs, Math.min(tookMs, lastTookMs) * rest.factor) : 0;
      lastTookMs = tookMs;
    };
    const subscription = await this.retry(() =>
      this.stores.log.subscribe({
        group: name,
        topics: reads.map((topic) => topic.name),
        from,
        maxBytes,
        handle,
        restMs: () => Math.max(restMs, (this.isSwamped() && rest?.swampedMs) || 0),
        onAssigned: step.onAssigned,
      }),
    );
    let stopped: Promise<void> | undefined;
    const stop = () => {
      stopped ??= subscription.stop().then(() => step.stop?.());
      return stopped;
    };
    this.stops.push(stop);
    return stop;
  }

  async stop(): Promise<void> {
    this.stopper.abort();
    await Promise.all(this.stops.map((stop) => stop()));
  }

  /** Whether a stage that never rests has more work than it can keep up with. */
  private isSwamped(): boolean {
    return performance.now() - this.swampedAt < SWAMPED_FOR_MS;
  }

  /** A batch that fails is halved until the record at fault stands alone, so that it takes no other with it. */
  private async process(processor: Processor<never>, step: Step, batch: Delivered[]): Promise<void> {
    const mayPass = (error: unknown) => error instanceof Unavailable || processor.isJob === true;
    try {
      const output = await this.persistence.retry(async () => {
        const input = await this.decode(processor, batch);
        // With the batch's own output, so that a batch that is tried again sets nothing aside twice.
        return this.addDeadLetters(await step.handle(input), processor.name, input.refused);
      }, mayPass);
      await this.lent.write(output);
    } catch (error) {
      if (this.stopper.signal.aborted) throw error;
      if (batch.length === 1) return this.setAside(processor.name, { message: batch[0], error });
      const half = batch.length >> 1;
      await this.process(processor, step, batch.slice(0, half));
      await this.process(processor, step, batch.slice(half));
    }
  }

  /** A record that only just fitted into the log is too large for it as a dead letter, which then keeps only the reason. */
  private async setAside(stage: string, { message, error }: Refusal): Promise<void> {
    const write = (value: Uint8Array) =>
      this.lent.write(this.addDeadLetters(new Output(), stage, [{ message: { ...message, value }, error }]));
    await write(message.value).catch((failure) => {
      if (this.stopper.signal.aborted) throw failure;
      return write(Buffer.alloc(0));
    });
  }

  private async decode({ reads }: Processor<never>, batch: Delivered[]): Promise<Input> {
    const records: Received[] = [];
    const unreadable: Refusal[] = [];
    for (const message of batch) {
      const topic = reads.find((read) => read.name === message.topic) as Topic;
      try {
        const avro = this.stores.codec.unframe(topic, message.value);
        records.push({ topic, message, avro: avro instanceof Promise ? await avro : avro });
      } catch (error) {
        if (error instanceof Unavailable) throw error;
        unreadable.push({ message, error });
      }
    }
    return new Input(records, positionAfter(batch), unreadable);
  }

  private addDeadLetters(output: Output, stage: string, refused: Refusal[]): Output {
    if (refused.length === 0) return output;
    const at = Date.now();
    const letters = refused.map(({ message: { topic, key, value }, error }) => ({
      ...{ topic, stage, at, key, value },
      reason: messageOf(error).slice(0, 1000),
    }));
    const [{ topic, reason }] = letters;
    // A dead letter that cannot be stored would otherwise go round for ever.
    if (topic !== deadLetters.name) output.send(deadLetters, letters);
    const count = letters.length;
    return output.afterwards(() => this.logger.warn({ stage, topic, count }, `a record was set aside: ${reason}`));
  }
}
