export interface Message {
  topic: string;
  key: string;
  /** The first bytes of the value, where they lie apart from the rest. */
  head?: Uint8Array;
  value: Uint8Array;
}

export interface Delivered extends Message {
  value: Buffer;
  partition: number;
  offset: number;
}

/** For each topic, an offset for each partition: that of the next message to read. */
export type Position = Record<string, number[]>;

export interface Reader {
  /** Readers in one group share the partitions and the committed position. */
  group: string;
  topics: readonly string[];
  /** Start here, whatever the group has committed. Otherwise a new group starts at the oldest message kept. */
  from?: Position;
  /** A batch holds at most this many bytes of values, or one message. It may mix topics and partitions. */
  maxBytes: number;
  /**
   * Called with one batch at a time, in each partition's order, and may take as long as it needs. The batch is
   * committed once this resolves, and its values may then be overwritten. It rejects only when the reader is stopping,
   * and then nothing is committed.
   */
  handle(batch: Delivered[]): Promise<void>;
  /** Asked after each batch that left no backlog, and again while it rests: how long to let messages gather before the next one. */
  restMs?(): number;
  /** Called when the reader gets its partitions, and whenever they change. `owns` tells whether a key is its own. */
  onAssigned?(owns: (topic: string, key: string) => boolean): void;
}

export interface Subscription {
  /** Waits for the batch in hand. */
  stop(): Promise<void>;
}

/** The topics' home: the embedded log or Kafka. Delivery is at least once. Topic and group names carry no prefix. */
export interface Log {
  /** Resolves once every message is durable. */
  append(messages: readonly Message[]): Promise<void>;
  subscribe(reader: Reader): Promise<Subscription>;
  /** Keeps what the topics have now, and all that follows, for a group that is going to subscribe. */
  hold(group: string, topics: readonly string[]): Promise<void>;
  /** The oldest offsets still kept. */
  starts(topics: readonly string[]): Promise<Position>;
  ends(topics: readonly string[]): Promise<Position>;
  /** For a partition where the group has committed nothing, or less than is still kept, this gives its start. */
  committed(group: string, topics: readonly string[]): Promise<Position>;
  /** The groups with this prefix that have a reader now. */
  liveGroups(prefix: string): Promise<string[]>;
  close(): Promise<void>;
}

/** The number of messages between two positions. */
export function distance(from: Position, to: Position): number {
  return Object.entries(to)
    .flatMap(([topic, offsets]) => offsets.map((end, partition) => Math.max(0, end - (from[topic]?.[partition] ?? 0))))
    .reduce((sum, lag) => sum + lag, 0);
}

/** The offsets that follow a batch, for the partitions that it touches. */
export function positionAfter(batch: readonly Delivered[]): Position {
  const next: Position = {};
  for (const { topic, partition, offset } of batch) {
    next[topic] ??= [];
    next[topic][partition] = offset + 1;
  }
  return next;
}

export const valueBytesOf = ({ head, value }: Message): number => (head?.length ?? 0) + value.length;

export const valueBytesIn = (messages: readonly Message[]): number =>
  messages.reduce((sum, message) => sum + valueBytesOf(message), 0);
