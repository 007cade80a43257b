import { expect, test } from "vitest";
import { distance } from "../../platform/log/log.js";

export const KEYED = "pages.links";
export const OTHER = "pages.anchors";
export const soon = (read) => expect.poll(read, { timeout: 20_000, interval: 20 });

export const numbered = (topic, from, to, bytes = 0) =>
  Array.from({ length: to - from }, (_, at) => ({
    topic,
    key: `key ${(from + at) % 17}`,
    value: Buffer.from(String(from + at).padEnd(bytes)),
  }));

/** Subscribes, and keeps what arrives. */
export async function collect(log, { handle, ...reader } = {}) {
  const seen = { batches: [], owns: undefined, numbers: () => seen.batches.flat().map(({ value }) => Number(value)) };
  const subscription = await log.subscribe({
    group: "readers",
    topics: [KEYED],
    maxBytes: 1 << 20,
    onAssigned: (owns) => Object.assign(seen, { owns }),
    async handle(batch) {
      seen.batches.push(batch.map((message) => ({ ...message, value: Buffer.from(message.value) })));
      await handle?.(batch);
    },
    ...reader,
  });
  return Object.assign(seen, { stop: () => subscription.stop() });
}

export const lag = async (log, group = "readers", topics = [KEYED]) =>
  distance(await log.committed(group, topics), await log.ends(topics));

const sorted = (numbers) => numbers.toSorted((a, b) => a - b);
const range = (from, to) => Array.from({ length: to - from }, (_, at) => from + at);

/** What every log must do. `open` gives an empty log that is closed when the test ends. */
export function logContract(open) {
  test("keeps for a group that holds its place what the other groups have read", async () => {
    const log = await open();
    await collect(log);
    await log.hold("late", [KEYED]);
    for (const from of [0, 10]) {
      await log.append(numbered(KEYED, from, from + 10));
      await soon(() => lag(log)).toBe(0);
    }
    const late = await collect(log, { group: "late" });
    await soon(() => sorted(late.numbers())).toEqual(range(0, 20));
  });

  test("delivers each message once, in its key's order, in batches within the limit", async () => {
    const log = await open();
    await log.append(numbered(KEYED, 0, 100, 100));
    expect(await lag(log)).toBe(100);
    const seen = await collect(log, { topics: [KEYED, OTHER], maxBytes: 1000 });
    await log.append([...numbered(KEYED, 100, 200, 100), ...numbered(OTHER, 200, 250, 100)]);
    await soon(() => lag(log, "readers", [KEYED, OTHER])).toBe(0);
    expect(sorted(seen.numbers())).toEqual(range(0, 250));
    expect(Math.max(...seen.batches.map((batch) => batch.length))).toBeLessThanOrEqual(10);
    const ofOneKey = seen.batches.flat().filter(({ key, topic }) => key === "key 3" && topic === KEYED);
    expect(ofOneKey.map(({ value }) => Number(value))).toEqual(range(0, 200).filter((n) => n % 17 === 3));
  });

  test("carries a message of 32 MB, an empty one and a long key unchanged", async () => {
    const log = await open();
    const seen = await collect(log);
    const large = crypto.getRandomValues(Buffer.alloc(65_521));
    const key = "é".repeat(3000);
    const values = [Buffer.alloc(32 << 20, large), Buffer.alloc(0), Buffer.alloc(32 << 20, large)];
    await log.append(values.map((value) => ({ topic: KEYED, key, value })));
    await soon(() => seen.batches.flat().length).toBe(3);
    expect(seen.batches.flat().map((got, at) => got.key === key && got.value.equals(values[at]))).not.toContain(false);
  });

  test("gives every group all messages, and resumes a group where it stopped", async () => {
    const log = await open();
    const [first, other] = await Promise.all([collect(log), collect(log, { group: "others" })]);
    await log.append(numbered(KEYED, 0, 20));
    await soon(() => first.numbers().length).toBe(20);
    expect((await log.liveGroups("")).sort()).toEqual(["others", "readers"]);
    await first.stop();
    expect(await log.liveGroups("read")).toEqual([]);
    await log.append(numbered(KEYED, 20, 40));
    const second = await collect(log);
    await soon(() => sorted(second.numbers())).toEqual(range(20, 40));
    await soon(() => sorted(other.numbers())).toEqual(range(0, 40));
  });

  test("commits nothing while a batch is in hand or when it is refused", async () => {
    const log = await open();
    let refuse;
    const first = await collect(log, { handle: () => new Promise((_, reject) => (refuse = reject)) });
    await log.append(numbered(KEYED, 0, 10));
    await soon(() => first.batches.length).toBe(1);
    expect(await lag(log)).toBe(10);
    const stopped = first.stop();
    refuse(new Error("stopping"));
    await stopped;
    const second = await collect(log);
    await soon(() => sorted(second.numbers())).toEqual(range(0, 10));
  });

  test("starts from a given position, ahead of the group's or behind it", async () => {
    const log = await open();
    await (await collect(log, { group: "keeps everything" })).stop();
    await log.append(numbered(KEYED, 0, 20));
    const from = await log.ends([KEYED]);
    const atEnd = await collect(log, { from });
    await soon(() => lag(log)).toBe(0);
    await log.append(numbered(KEYED, 20, 30));
    await soon(() => sorted(atEnd.numbers())).toEqual(range(20, 30));
    await atEnd.stop();
    const again = await collect(log, { from: await log.starts([KEYED]) });
    await soon(() => sorted(again.numbers())).toEqual(range(0, 30));
  });

  test("gives each key to one reader of a group, and to another when that one leaves", async () => {
    const log = await open();
    const readers = [await collect(log), await collect(log)];
    const messages = numbered(KEYED, 0, 50);
    const owners = (key) => readers.filter((reader) => reader.owns?.(KEYED, key)).length;
    await soon(() => readers.every(({ owns }) => owns) && messages.every(({ key }) => owners(key) === 1)).toBe(true);
    await log.append(messages);
    await soon(() => sorted(readers.flatMap((reader) => reader.numbers()))).toEqual(range(0, 50));
    for (const { batches, owns } of readers) expect(batches.flat().filter(({ key }) => !owns(KEYED, key))).toEqual([]);
    await readers[0].stop();
    await log.append(numbered(KEYED, 50, 100));
    await soon(() => sorted(readers.flatMap((reader) => reader.numbers()))).toEqual(range(0, 100));
    expect(messages.every(({ key }) => readers[1].owns(KEYED, key))).toBe(true);
  });

  test("rests after a batch that left no backlog, and stops during the rest", async () => {
    const log = await open();
    // One key, since a fetch from Kafka does not tell of a backlog in the partitions that it left out.
    await log.append(numbered(KEYED, 0, 30, 100).map((message) => ({ ...message, key: "one" })));
    const seen = await collect(log, { maxBytes: 1000, restMs: () => 3_600_000 });
    await soon(() => lag(log)).toBe(0);
    await log.append(numbered(KEYED, 30, 35));
    await seen.stop();
    expect(await lag(log)).toBe(5);
  });
}
