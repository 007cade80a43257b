import type { AvroTable, Table } from "../../schemas/tables.js";
import type { Topic } from "../../schemas/topics.js";
import type { Database } from "../clickhouse/database.js";
import type { Message, Position, Reader } from "../log/log.js";

export interface Received {
  topic: Topic;
  avro: Buffer;
  message: Message;
}

export interface Refusal {
  message: Message;
  error: unknown;
}

/** One batch, as bare Avro by topic. */
export class Input {
  constructor(
    private readonly records: readonly Received[],
    /** The offsets that follow this batch, for the partitions that it touches. */
    readonly next: Position = {},
    /** These become dead letters. */
    readonly refused: Refusal[] = [],
  ) {}

  get size(): number {
    return this.records.length;
  }

  encoded(topic: Topic): Buffer[] {
    return this.records.filter((record) => record.topic === topic).map(({ avro }) => avro);
  }

  of<T>(topic: Topic<T>): T[] {
    return this.encoded(topic).map((avro) => topic.shape.decode(avro));
  }

  /** For strangers' records, of which many may be bad: one that `read` throws on is refused, and the batch goes on. */
  readable<T, Read>(topic: Topic<T>, read: (value: T) => Read): Read[] {
    return this.records.flatMap((record) => {
      try {
        return record.topic === topic ? [read(topic.shape.decode(record.avro))] : [];
      } catch (error) {
        this.refused.push({ message: record.message, error });
        return [];
      }
    });
  }
}

/** What a step wants written. Rows go in first, table by table, and then the records, which may announce them. */
export class Output {
  readonly inserts: ((database: Database) => Promise<void>)[] = [];
  readonly records: { topic: Topic; key: string; avro: Uint8Array }[] = [];
  readonly whenDurable: (() => void)[] = [];

  insert<Row>(table: Table<Row>, rows: readonly Row[]): this {
    this.inserts.push((database) => database.insert(table, rows));
    return this;
  }

  insertEncoded(table: AvroTable, records: readonly Uint8Array[]): this {
    this.inserts.push((database) => database.insertEncoded(table, records));
    return this;
  }

  send<T>(topic: Topic<T>, values: readonly T[]): this {
    for (const value of values) this.sendEncoded(topic, topic.key?.(value) ?? "", topic.shape.encode(value));
    return this;
  }

  sendEncoded(topic: Topic, key: string, avro: Uint8Array): this {
    this.records.push({ topic, key, avro });
    return this;
  }

  /** A cache may learn of a write only here, or a retry would skip it. */
  afterwards(action: () => void): this {
    this.whenDurable.push(action);
    return this;
  }
}

export interface Step {
  handle(input: Input): Output | Promise<Output>;
  onAssigned?: Reader["onAssigned"];
  stop?(): void | Promise<void>;
}

/** What the runner lends to a step. */
export interface Lent {
  /** For output that belongs to no batch. Waits out a store that is down. */
  write(output: Output): Promise<void>;
  /** The same for a step's own timers and callbacks, which have nobody to wait for them. */
  writeInBackground(output: Output): void;
  /** Resolves once no reader of the topic in this process is falling behind. */
  roomIn(topic: Topic): Promise<void>;
  stopping: AbortSignal;
}

export interface Processor<Context = unknown> {
  name: string;
  reads: readonly Topic[];
  writes: readonly Topic[];
  tables?: readonly Table[];
  maxBytes?: number;
  /**
   * Under load, wait `factor` times as long as a batch took, so that ClickHouse gets few, large statements. While
   * another stage of the process is swamped, nothing is gained by hurrying, and the wait is `swampedMs`.
   */
  rest?: { factor: number; maxMs: number; swampedMs?: number };
  /** A job's records only wake it, so a failure is never theirs: it tries again and sends no dead letter. */
  isJob?: boolean;
  create(context: Context, lent: Lent): Step;
}

/** One line a processor: what it reads, and where its output goes. */
export function describeTopology(processors: readonly Processor<never>[]): string {
  const names = (parts: readonly { name: string }[]) => parts.map(({ name }) => name).join(", ");
  return processors
    .map(({ name, reads, writes, tables = [] }) => `${names(reads)} -> [${name}] -> ${names([...writes, ...tables])}`)
    .join("\n");
}
