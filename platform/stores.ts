import type { Database } from "./clickhouse/database.js";
import type { Log } from "./log/log.js";
import type { Codec } from "./registry/codec.js";
import type { Output } from "./runner/processor.js";

export interface Stores {
  log: Log;
  codec: Codec;
  database: Database;
}

export async function writeOutput({ log, codec, database }: Stores, output: Output): Promise<void> {
  for (const insert of output.inserts) await insert(database);
  if (output.records.length > 0) {
    await log.append(
      output.records.map(({ topic, key, avro }) => ({
        topic: topic.name,
        key,
        head: codec.frameOf(topic),
        value: avro,
      })),
    );
  }
  for (const action of output.whenDurable) action();
}
