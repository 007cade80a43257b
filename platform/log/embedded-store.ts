import { statfsSync } from "node:fs";
import { type Database, open, type RootDatabase } from "lmdb";
import { messageOf, Unavailable } from "../errors.js";
import { pack, Room, unpack } from "./embedded-packing.js";
import { type Delivered, type Message, valueBytesIn, valueBytesOf } from "./log.js";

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

/** What one transaction makes of a topic. */
interface Draft extends TopicState {
  added: [MessageKey, Message][];
  joined: Record<string, number>;
}

type Change = (draftOf: (topic: string) => Draft) => void;

/**
 * The embedded log's messages and offsets on disk. One transaction is under way at a time, and takes all the changes
 * that have gathered. lmdb runs it on a thread of its own and never waits for this one.
 */
export class LogStore {
  private readonly root: RootDatabase;
  private readonly messages: Database<Buffer, MessageKey>;
  private readonly topics: Database<TopicState, string>;
  /** As on disk, but for the groups' offsets. No reader waits for those to be saved: losing them only repeats work. */
  private readonly states = new Map<string, TopicState>();
  private readonly room = new Room(4 << 20);
  private readonly unsaved = new Set<string>();
  private saving?: NodeJS.Timeout;
  private gathering?: { changes: Change[]; written: Promise<void> };
  private lastWrite: Promise<unknown> = Promise.resolve();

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
    const state = this.states.get(topic) ?? this.topics.get(topic) ?? { start: 0, end: 0, bytes: 0, groups: {} };
    this.states.set(topic, state);
    return state;
  }

  append(messages: readonly Message[]): Promise<void> {
    return this.update(valueBytesIn(messages) + SPARE_BYTES, (draftOf) => {
      for (const message of messages) {
        const draft = draftOf(message.topic);
        draft.added.push([[message.topic, draft.end++, valueBytesOf(message)], message]);
        draft.bytes += valueBytesOf(message);
      }
    });
  }

  /** Registers the group if it is new. Without an offset for a topic, the group stays where it is. */
  join(group: string, topics: readonly string[], offsetOf: (topic: string) => number | undefined): Promise<void> {
    return this.update(SPARE_BYTES / 8, (draftOf) => {
      for (const topic of topics) {
        const { start, end, groups, joined } = draftOf(topic);
        const offset = Math.min(end, Math.max(start, offsetOf(topic) ?? groups[group] ?? 0));
        if (offset !== groups[group]) groups[group] = joined[group] = offset;
      }
    });
  }

  commit(group: string, topic: string, offset: number): void {
    this.state(topic).groups[group] = offset;
    this.unsaved.add(topic);
    this.saving ??= setTimeout(() => this.saveOffsets(), SAVE_OFFSETS_MS);
  }

  /** Of the durable messages from an offset on. */
  keys(topic: string, from: number): Iterable<MessageKey> {
    const { end } = this.state(topic);
    return from < end ? this.messages.getKeys({ start: [topic, from], end: [topic, end] }) : [];
  }

  read(key: MessageKey, room: Room): Delivered {
    return { topic: key[0], partition: 0, offset: key[1], ...unpack(this.messages.getBinaryFast(key) as Buffer, room) };
  }

  async close(): Promise<void> {
    await this.saveOffsets();
    await this.lastWrite;
    await this.root.close();
  }

  /** On a full disk, which appends report, they wait for the next time. */
  private async saveOffsets(): Promise<void> {
    clearTimeout(this.saving);
    this.saving = undefined;
    const topics = [...this.unsaved];
    this.unsaved.clear();
    if (topics.length === 0) return;
    await this.update(SPARE_BYTES / 8, (draftOf) => topics.map(draftOf)).catch(() =>
      topics.map((topic) => this.unsaved.add(topic)),
    );
  }

  private async update(room: number, change: Change): Promise<void> {
    try {
      const { bavail, bsize, blocks } = statfsSync(this.folder);
      if (blocks > 0 && bavail * bsize < room) throw new Error(`not enough space in ${this.folder}`);
      if (!this.gathering) {
        const changes: Change[] = [];
        this.gathering = { changes, written: this.lastWrite.then(() => this.write(changes)) };
        this.lastWrite = this.gathering.written.catch(() => {});
      }
      this.gathering.changes.push(change);
      await this.gathering.written;
    } catch (error) {
      // A failed commit holds its cause in a second promise, which must not go unhandled.
      const cause = await (error as { commitError?: Promise<never> }).commitError?.catch((reason) => reason);
      throw new Unavailable(`the log cannot be written: ${messageOf(cause ?? error)}`, { cause: cause ?? error });
    }
  }

  private async write(changes: Change[]): Promise<void> {
    this.gathering = undefined;
    const drafts = new Map<string, Draft>();
    const draftOf = (topic: string): Draft => {
      const state = this.state(topic);
      const draft = drafts.get(topic) ?? { ...state, groups: { ...state.groups }, added: [], joined: {} };
      drafts.set(topic, draft);
      return draft;
    };
    for (const change of changes) change(draftOf);
    this.room.reset();
    await this.root.batch(() => {
      for (const [topic, draft] of drafts) {
        for (const [key, message] of draft.added) this.messages.put(key, pack(message, this.room));
        this.trim(topic, draft);
        const { start, end, bytes, groups } = draft;
        this.topics.put(topic, { start, end, bytes, groups });
      }
    });
    for (const [topic, { start, end, bytes, joined }] of drafts)
      this.states.set(topic, { start, end, bytes, groups: { ...this.state(topic).groups, ...joined } });
  }

  private trim(topic: string, draft: Draft): void {
    const offsets = Object.values(draft.groups);
    const passed = Math.min(...offsets);
    if (passed === draft.start) return;
    for (const keys of [this.keys(topic, draft.start), draft.added.map(([key]) => key)]) {
      for (const key of keys) {
        const [, offset, bytes] = key;
        if (offsets.length > 0 ? offset >= passed : draft.bytes - bytes < this.tailBytes) return;
        this.messages.remove(key);
        draft.bytes -= bytes;
        draft.start = offset + 1;
      }
    }
  }
}
