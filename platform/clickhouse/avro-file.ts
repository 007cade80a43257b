import { randomBytes } from "node:crypto";
import avsc from "avsc";
import type { RecordShape } from "../../schemas/avro.js";

const MAGIC = Buffer.from("Obj\x01");
const SYNC = randomBytes(16);
const Metadata = avsc.Type.forSchema({ type: "map", values: "string" });
const Long = avsc.Type.forSchema("long");
const ONE = Long.toBuffer(1);

/** An Avro container of records that are already encoded. Each is a block, so that a damaged one garbles no other. */
export function avroFile({ schema }: RecordShape<unknown>, records: readonly Uint8Array[]): Uint8Array[] {
  const header = Metadata.toBuffer({ "avro.schema": JSON.stringify(schema), "avro.codec": "null" });
  return [MAGIC, header, SYNC, ...records.flatMap((record) => [ONE, Long.toBuffer(record.length), record, SYNC])];
}
