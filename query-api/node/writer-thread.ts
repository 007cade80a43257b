import { type MessagePort, workerData } from "node:worker_threads";
import { Unavailable } from "../../platform/errors.js";
import type { Position } from "../../platform/log/log.js";
import { type Packed, unpack } from "../../platform/packed.js";
import { giveWay } from "../../platform/priorities.js";
import { exposeToParent } from "../../platform/threads.js";
import { CorruptIndex, IndexWriter } from "../engine/index-writer.js";
import { recordOf, SERVED, type Served } from "./served.js";

type Changes = Parameters<IndexWriter["apply"]>[0];

// Searches come first, and then the main thread, which a story passes through a dozen times.
giveWay(3);

const { folder, merged } = workerData as { folder: string; merged: MessagePort };
const opening = Promise.resolve(IndexWriter.open(folder)).then((writer) => {
  writer.onChange = () => merged.postMessage(undefined);
  return writer;
});

const changesOf = (recordsOf: (served: Served) => Iterable<unknown>) =>
  Object.fromEntries(SERVED.map((served) => [served.part, recordsOf(served)])) as unknown as Changes;

/** The system's refusal, such as a full disk, is no fault of the records. */
const write = (work: (writer: IndexWriter) => unknown) =>
  opening.then(work).catch((error) => {
    throw error?.syscall
      ? new Unavailable(`the serving index cannot be written: ${error.message}`, { cause: error })
      : error;
  });

const service = {
  checkpoint: async () => (await opening).checkpoint,
  clear: () => write((writer) => writer.clear()),
  close: async () => (await opening).close(),

  /** Bare Avro from the topics, in the order of SERVED. */
  async follow(records: Packed[], checkpoint?: Position): Promise<"stored" | "damaged"> {
    // One at a time, so that each is garbage before it can grow old.
    function* decoded(served: Served) {
      for (const avro of unpack(records[SERVED.indexOf(served)])) yield served.topic.shape.decode(avro);
    }
    try {
      await write((writer) => writer.apply(changesOf(decoded), checkpoint));
      return "stored";
    } catch (error) {
      const isDeleted = (error as { cause?: NodeJS.ErrnoException }).cause?.code === "ENOENT";
      if (error instanceof CorruptIndex || isDeleted) return "damaged";
      throw error;
    }
  },

  /** Rows of one table, as ClickHouse's JSON lines. */
  async load(part: Served["part"], lines: Uint8Array): Promise<void> {
    const rows = new TextDecoder()
      .decode(lines)
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
    await write((writer) =>
      writer.apply(changesOf((served) => (served.part === part ? rows.map((row) => recordOf(served, row)) : []))),
    );
  },
};

export type WriterService = typeof service;
exposeToParent(service);
