import { EventEmitter, once } from "node:events";
import { setImmediate } from "node:timers/promises";
import { Room } from "./embedded-packing.js";
import { LogStore } from "./embedded-store.js";
import type { Delivered, Log, Message, Position, Reader, Subscription } from "./log.js";
import { rest } from "./pause.js";

/** The log of one machine, with one partition a topic. A topic that no group reads keeps its last `tailBytes`. */
export async function openEmbeddedLog(folder: string, { tailBytes = 16 << 20 } = {}): Promise<Log> {
  return new EmbeddedLog(new LogStore(folder, tailBytes));
}

const positionOf = (topics: readonly string[], offsetOf: (topic: string) => number): Position =>
  Object.fromEntries(topics.map((topic) => [topic, [offsetOf(topic)]]));

class EmbeddedLog implements Log {
  private readonly events = new EventEmitter().setMaxListeners(0);
  private readonly subscriptions = new Map<Subscription, string>();
  /** The groups whose one partition is taken. Their other readers stand by. */
  private readonly taken = new Set<string>();

  constructor(private readonly store: LogStore) {}

  async append(messages: readonly Message[]): Promise<void> {
    if (messages.length === 0) return;
    await this.store.append(messages);
    this.events.emit("change");
  }

  async subscribe(reader: Reader): Promise<Subscription> {
    await this.store.join(reader.group, reader.topics, (topic) => reader.from?.[topic]?.[0]);
    const stopping = new AbortController();
    const running = this.run(reader, stopping.signal);
    const subscription = {
      stop: async () => {
        stopping.abort();
        await running;
        this.subscriptions.delete(subscription);
      },
    };
    this.subscriptions.set(subscription, reader.group);
    return subscription;
  }

  hold(group: string, topics: readonly string[]): Promise<void> {
    return this.store.join(group, topics, () => 0);
  }

  async starts(topics: readonly string[]): Promise<Position> {
    return positionOf(topics, (topic) => this.store.state(topic).start);
  }

  async ends(topics: readonly string[]): Promise<Position> {
    return positionOf(topics, (topic) => this.store.state(topic).end);
  }

  async committed(group: string, topics: readonly string[]): Promise<Position> {
    return positionOf(topics, (topic) => this.nextOffset(group, topic));
  }

  async liveGroups(prefix: string): Promise<string[]> {
    return [...new Set(this.subscriptions.values())].filter((group) => group.startsWith(prefix));
  }

  async close(): Promise<void> {
    await Promise.all([...this.subscriptions.keys()].map((subscription) => subscription.stop()));
    await this.store.close();
  }

  private nextOffset(group: string, topic: string): number {
    const { groups, start } = this.store.state(topic);
    return groups[group] ?? start;
  }

  private async changed(signal: AbortSignal): Promise<void> {
    await once(this.events, "change", { signal }).catch(() => {});
  }

  private async run(reader: Reader, signal: AbortSignal): Promise<void> {
    if (this.taken.has(reader.group)) reader.onAssigned?.(() => false);
    while (this.taken.has(reader.group) && !signal.aborted) await this.changed(signal);
    if (signal.aborted) return;
    this.taken.add(reader.group);
    reader.onAssigned?.(() => true);
    await this.deliver(reader, signal);
    this.taken.delete(reader.group);
    this.events.emit("change");
  }

  private async deliver(reader: Reader, signal: AbortSignal): Promise<void> {
    const topics = [...reader.topics];
    const room = new Room(reader.maxBytes);
    while (!signal.aborted) {
      const { batch, backlog } = this.nextBatch(reader, topics, room);
      if (batch.length === 0) {
        await this.changed(signal);
        continue;
      }
      // Topics take turns at going first, so a busy one starves no other.
      topics.push(...topics.splice(0, 1));
      const reached = new Map(batch.map(({ topic, offset }) => [topic, offset + 1]));
      try {
        await reader.handle(batch);
      } catch {
        return;
      }
      for (const [topic, offset] of reached) this.store.commit(reader.group, topic, offset);
      await (backlog ? setImmediate() : rest(reader, signal));
    }
  }

  private nextBatch({ group, maxBytes }: Reader, topics: readonly string[], room: Room) {
    const batch: Delivered[] = [];
    let left = maxBytes;
    room.reset();
    for (const topic of topics) {
      for (const key of this.store.keys(topic, this.nextOffset(group, topic))) {
        const [, , bytes] = key;
        left -= bytes;
        if (left < 0 && batch.length > 0) return { batch, backlog: true };
        batch.push(this.store.read(key, room));
      }
    }
    return { batch, backlog: false };
  }
}
