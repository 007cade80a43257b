import { statfsSync } from "node:fs";
import { type Database, open, type RootDatabase } from "lmdb";
import { messageOf, Unavailable } from "../errors.js";
import type { Delivered, Message } from "./log.js";

/** Address space only. A map that has to grow is made anew, and the old ones stay resident. */
const MAP_BYTES = 2 ** 33;
/** A write that finds the disk full makes lmdb print to the terminal, so none is tried with less than this to spare. */
const SPARE_BYTES = 8 << 20;
const SAVE_OFFSETS_MS = 250;

interface TopicState {
  start: number;
  end: number;
  bytes: number;
  /** The committed offset of each group that has ever subscribed. */
  groups: Record<string, number>;
}

/** The size is in the key so that trimming and cutting a batch touch no value's pages. */
type MessageKey = [topic: string, offset: number, bytes: number];

const scratch = Buffer.allocUnsafeSlow(256 << 10);

/** Valid until the next call. Each 64 MB of new buffers costs the thread a full garbage collection. */
function pack({ key, value }: Message): Buffer {
  const keyBytes = Buffer.byteLength(key);
  const bytes = 4 + keyBytes + value.length;
  const packed = bytes <= scratch.length ? scratch.subarray(0, bytes) : Buffer.allocUnsafe(bytes);
  packed.writeUInt32BE(keyBytes);
  packed.write(key, 4);
  packed.set(value, 4 + keyBytes);
  return packed;
}

function unpack(packed: Buffer): Pick<Message, "key" | "value"> {
  const valueAt = 4 + packed.readUInt32BE();
  return { key: packed.toString("utf8", 4, valueAt), value: packed.subarray(valueAt) };
}

/** The embedded log's messages and offsets on disk. Each write is one transaction, synced when it resolves. */
export class LogStore {
  private readonly root: RootDatabase;
  private readonly messages: Database<Buffer, MessageKey>;
  private readonly topics: Database<TopicState, string>;
  /** By topic and group. No reader waits for these to be saved: losing them only repeats a moment's work. */
  private readonly reached = new Map<string, Record<string, number>>();
  private readonly unsaved = new Set<string>();
  private saving?: NodeJS.Timeout;

  constructor(
    private readonly folder: string,
    private readonly tailBytes: number,
  ) {
    this.root = open({
      path: folder,
      mapSize: MAP_BYTES,
      noSubdir: false,
      overlappingSync: false,
      eventTurnBatching: false,
    });
    this.messages = this.root.openDB({ name: "messages", encoding: "binary" });
    this.topics = this.root.openDB({ name: "topics", encoding: "json" });
  }

  state(topic: string): TopicState {
    const state = this.topics.get(topic) ?? { start: 0, end: 0, bytes: 0, groups: {} };
    return { ...state, groups: { ...state.groups, ...this.reached.get(topic) } };
  }

  append(messages: readonly Message[]): Promise<void> {
    const bytes = messages.reduce((sum, { value }) => sum + value.length, 0);
    return this.update(new Set(messages.map(({ topic }) => topic)), bytes + SPARE_BYTES, (topic, state) => {
      for (const message of messages) {
        if (message.topic !== topic) continue;
        this.messages.putSync([topic, state.end++, message.value.length], pack(message));
        state.bytes += message.value.length;
      }
    });
  }

  /** Registers the group if it is new. Without an offset for a topic, the group stays where it is. */
  join(group: string, topics: Iterable<string>, offsetOf: (topic: string) => number | undefined): Promise<void> {
    return this.update(topics, SPARE_BYTES / 8, (topic, state) => {
      state.groups[group] = Math.min(state.end, Math.max(state.start, offsetOf(topic) ?? state.groups[group] ?? 0));
      delete this.reached.get(topic)?.[group];
    });
  }

  commit(group: string, topic: string, offset: number): void {
    this.reached.set(topic, { ...this.reached.get(topic), [group]: offset });
    this.unsaved.add(topic);
    this.saving ??= setTimeout(() => this.saveOffsets(), SAVE_OFFSETS_MS);
  }

  *sizes(topic: string, from: number): Generator<{ offset: number; bytes: number }> {
    for (const [, offset, bytes] of this.messages.getKeys({ start: [topic, from], end: [topic, Infinity] })) {
      yield { offset, bytes };
    }
  }

  read(topic: string, offset: number, bytes: number): Delivered {
    return { topic, partition: 0, offset, ...unpack(this.messages.getBinary([topic, offset, bytes]) as Buffer) };
  }

  async close(): Promise<void> {
    await this.saveOffsets();
    await this.root.close();
  }

  /** On a full disk, which appends report, they wait for the next time. */
  private async saveOffsets(): Promise<void> {
    clearTimeout(this.saving);
    this.saving = undefined;
    const topics = [...this.unsaved];
    this.unsaved.clear();
    if (topics.length === 0) return;
    await this.update(topics, SPARE_BYTES / 8, () => {}).catch(() => topics.map((topic) => this.unsaved.add(topic)));
  }

  private async update(
    topics: Iterable<string>,
    room: number,
    change: (topic: string, state: TopicState) => void,
  ): Promise<void> {
    try {
      const { bavail, bsize, blocks } = statfsSync(this.folder);
      if (blocks > 0 && bavail * bsize < room) throw new Error(`not enough space in ${this.folder}`);
      await this.root.childTransaction(() => {
        for (const topic of topics) {
          const state = this.state(topic);
          change(topic, state);
          this.trim(topic, state);
          this.topics.putSync(topic, state);
        }
      });
    } catch (error) {
      // A failed commit holds its cause in a second promise, which must not go unhandled.
      const cause = await (error as { commitError?: Promise<never> }).commitError?.catch((reason) => reason);
      throw new Unavailable(`the log cannot be written: ${messageOf(cause ?? error)}`, { cause: cause ?? error });
    }
  }

  private trim(topic: string, state: TopicState): void {
    const offsets = Object.values(state.groups);
    const passed = Math.min(...offsets);
    const doomed: MessageKey[] = [];
    for (const { offset, bytes } of this.sizes(topic, state.start)) {
      if (offsets.length > 0 ? offset >= passed : state.bytes - bytes < this.tailBytes) break;
      doomed.push([topic, offset, bytes]);
      state.bytes -= bytes;
      state.start = offset + 1;
    }
    for (const key of doomed) this.messages.removeSync(key);
  }
}
