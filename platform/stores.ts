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
  for (const { table, rows } of output.rows) await database.insert(table, rows);
  if (output.records.length > 0) {
    await log.append(
      output.records.map(({ topic, key, avro }) => ({ topic: topic.name, key, value: codec.frame(topic, avro) })),
    );
  }
  for (const action of output.whenDurable) action();
}
