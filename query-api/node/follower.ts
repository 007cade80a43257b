import { MessageChannel } from "node:worker_threads";
import { transfer } from "comlink";
import { batchesOf } from "../../platform/batches.js";
import { urlRanges } from "../../platform/clickhouse/ranges.js";
import { Sql } from "../../platform/clickhouse/sql.js";
import { awaitedLater, messageOf } from "../../platform/errors.js";
import { distance, type Position } from "../../platform/log/log.js";
import type { Logger } from "../../platform/logger.js";
import { pack } from "../../platform/packed.js";
import { type Input, Output, type Processor } from "../../platform/runner/processor.js";
import type { Runner } from "../../platform/runner/runner.js";
import type { Stores } from "../../platform/stores.js";
import { startThread } from "../../platform/threads.js";
import { pagesTokens, pagesTokensUrgent, type Topic } from "../../schemas/topics.js";
import { rowsQuery, SERVE_PREFIX, SERVED, SERVED_TOPICS, URGENT_PREFIX } from "./served.js";
import { recordsIn, rowsIn, type Slice } from "./slice.js";
import type { WriterService } from "./writer-thread.js";

const TOPIC_NAMES = SERVED_TOPICS.map(({ name }) => name);
/** A story waits for the write in hand, so for this long after one, the bulk is written this much at a time. */
const WHILE_NEWS_FLOWS = { ms: 300_000, bytes: 256 << 10 };

const LOOK_FOR_GAPS_MS = 5000;

/** The writer holds one record at a time. */
const WRITER_HEAP = { maxYoungGenerationSizeMb: 12 };

export interface Searchers {
  /** Resolves once searches see all that the writer has stored. */
  refresh(): Promise<void>;
  setReady(isReady: boolean): Promise<void>;
}

function advanced(position: Position, next: Position): Position {
  return Object.fromEntries(
    Object.entries(position).map(([topic, offsets]) => [
      topic,
      Array.from(
        { length: Math.max(offsets.length, next[topic]?.length ?? 0) },
        (_, at) => next[topic]?.[at] ?? offsets[at] ?? 0,
      ),
    ]),
  );
}

/** Keeps this node's serving index level with the topics, and makes it anew from ClickHouse when it cannot be. */
export class Follower {
  isServing = false;
  private readonly merges = new MessageChannel();
  private readonly thread;
  private stopFollowing?: () => Promise<unknown>;
  private starting?: Promise<void>;
  private isRepairWanted = false;
  private isClosed = false;
  private urgentAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly node: { id: string; folder: string; searchers: Searchers; logger: Logger; slice?: Slice },
    private readonly stores: Promise<{ stores: Stores; runner: Runner }>,
  ) {
    this.thread = startThread<WriterService>(new URL("./writer-thread.js", import.meta.url), {
      workerData: { folder: node.folder, merged: this.merges.port2 },
      transferList: [this.merges.port2],
      resourceLimits: WRITER_HEAP,
    });
    this.merges.port1.on("message", () => void node.searchers.refresh());
  }

  /** Resolves once the node is following the topics. A node that has an index answers before then. */
  start({ isDamaged = false } = {}): Promise<void> {
    this.starting ??= this.resume(isDamaged).finally(() => {
      this.starting = undefined;
    });
    return this.starting;
  }

  repair(reason: string): void {
    const { logger } = this.node;
    logger.warn(`the serving index is damaged (${reason})`);
    // Damage found while starting is not mended by that start.
    if (this.isRepairWanted) return;
    this.isRepairWanted = true;
    Promise.resolve(this.starting)
      .then(() => {
        this.isRepairWanted = false;
        return this.start({ isDamaged: true });
      })
      .catch((error) => this.isClosed || logger.error(messageOf(error)));
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.starting?.catch(() => {});
    this.merges.port1.close();
    await this.thread.service.close();
    await this.thread.terminate();
  }

  private async resume(isDamaged: boolean): Promise<void> {
    const { searchers } = this.node;
    this.isServing = false;
    await this.stopFollowing?.();
    let position = isDamaged ? undefined : await this.thread.service.checkpoint();
    if (position) await searchers.refresh();
    await searchers.setReady(position !== undefined);
    const { stores, runner } = await this.stores;
    const { retry } = runner;
    while (!position || !(await retry(() => this.canFollowFrom(position as Position, stores)))) {
      await searchers.setReady(false);
      position = await retry(() => this.rebuild(stores, runner.lent.stopping));
    }
    await searchers.refresh();
    await searchers.setReady(true);
    const now = await retry(() => stores.log.ends([pagesTokensUrgent.name]));
    const stops = await Promise.all([
      runner.start(this.processor(position, stores), undefined, position),
      runner.start(this.fastLane(), undefined, now),
    ]);
    this.stopFollowing = () => Promise.all(stops.map((stop) => stop()));
    this.isServing = true;
  }

  private async canFollowFrom(position: Position, { log }: Stores): Promise<boolean> {
    const [starts, ends] = await Promise.all([log.starts(TOPIC_NAMES), log.ends(TOPIC_NAMES)]);
    return distance(position, starts) === 0 && distance(ends, position) === 0;
  }

  /** Gives the position from which the topics hold all that the tables may have lacked. */
  private async rebuild({ log, database }: Stores, stopping: AbortSignal): Promise<Position> {
    const { service } = this.thread;
    await log.hold(SERVE_PREFIX + this.node.id, TOPIC_NAMES);
    const stored = await Promise.all(SERVED.map(({ topic, storedBy }) => log.committed(storedBy, [topic.name])));
    const position: Position = Object.assign({}, ...stored);
    if (distance({}, position) > 0) this.node.logger.info("rebuilding the serving index from ClickHouse");
    await service.clear();
    for (const served of SERVED) {
      const { part, table, rowsAtOnce } = served;
      const name = new Sql(table.name);
      let loading: Promise<void> | undefined;
      for await (const { range } of urlRanges(database, name, { size: rowsAtOnce, where: rowsIn(this.node.slice) })) {
        stopping.throwIfAborted();
        const [lines] = await Promise.all([database.bytes(rowsQuery(served, range), "JSONEachRow"), loading]);
        loading = awaitedLater(service.load(part, lines));
      }
      await loading;
    }
    await service.follow(
      SERVED.map(() => pack([])),
      position,
    );
    return position;
  }

  private processor(from: Position, stores: Stores): Processor {
    let position = from;
    /** Ahead of `position` after a record that could not be taken. */
    let offered = from;
    let hasGap = false;
    let lookedAt = performance.now();
    // Kafka carries on in silence from the oldest record that it still has.
    const followsGap = async ({ next, size }: Input) => {
      // A gap in a quiet partition shows in no batch, so the clock counts too.
      const isSuspect = distance(offered, next) > size || performance.now() - lookedAt > LOOK_FOR_GAPS_MS;
      if (isSuspect && !hasGap) {
        hasGap = !(await this.canFollowFrom(offered, stores));
        lookedAt = performance.now();
        if (hasGap) this.repair("the log dropped records before this node had read them");
      }
      if (distance(offered, next) > 0) offered = advanced(offered, next);
      return hasGap;
    };
    return {
      name: SERVE_PREFIX + this.node.id,
      reads: SERVED_TOPICS,
      writes: [],
      maxBytes: 8 << 20,
      // Each batch becomes a segment, and larger ones cost less a page to write and to merge.
      rest: { factor: 6, maxMs: 500, swampedMs: 2000 },
      create: () => ({
        handle: async (input) => {
          if (await followsGap(input)) return new Output();
          const next = advanced(position, input.next);
          const most = performance.now() - this.urgentAt < WHILE_NEWS_FLOWS.ms ? WHILE_NEWS_FLOWS.bytes : Infinity;
          const records = SERVED.flatMap(({ topic, work }) =>
            input.encoded(topic).map((avro) => ({ topic, avro, work })),
          );
          const pieces = [...batchesOf(records, most, ({ avro, work }) => avro.length * work)];
          const last = pieces.pop() ?? [];
          for (const some of pieces) await this.take(some);
          await this.take(last, next);
          position = next;
          return new Output();
        },
      }),
    };
  }

  /** It needs no checkpoint: the same records come again the ordinary way, and versions keep them in order. */
  private fastLane(): Processor {
    return {
      name: URGENT_PREFIX + this.node.id,
      reads: [pagesTokensUrgent],
      writes: [],
      maxBytes: 1 << 20,
      rest: { factor: 4, maxMs: 100 },
      create: () => ({
        handle: async (input) => {
          this.urgentAt = performance.now();
          await this.take(input.encoded(pagesTokensUrgent).map((avro) => ({ topic: pagesTokens, avro })));
          return new Output();
        },
      }),
    };
  }

  private async take(some: { topic: Topic; avro: Buffer }[], checkpoint?: Position): Promise<void> {
    const encoded = (wanted: Topic) => some.filter(({ topic }) => topic === wanted).map(({ avro }) => avro);
    const records = SERVED_TOPICS.map((topic) => pack(recordsIn(this.node.slice, encoded(topic))));
    const handedOver = transfer(
      records,
      records.map(({ bytes }) => bytes.buffer),
    );
    if ((await this.thread.service.follow(handedOver, checkpoint)) === "damaged")
      this.repair("its writer could not use its files");
    await this.node.searchers.refresh();
  }
}
