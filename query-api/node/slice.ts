import { crc32 } from "node:zlib";
import avsc from "avsc";
import { type Sql, sql } from "../../platform/clickhouse/sql.js";

/** One of `count` even parts of the pages, numbered from 1. */
export interface Slice {
  number: number;
  count: number;
}

const Text = avsc.Type.forSchema("bytes");

/** Every record that an index is made of starts with its page's URL, so the rest need not be decoded. */
export const recordsIn = (slice: Slice | undefined, records: Buffer[]): Buffer[] =>
  slice ? records.filter((avro) => crc32(Text.decode(avro).value) % slice.count === slice.number - 1) : records;

export const rowsIn = (slice: Slice | undefined): Sql =>
  slice ? sql`CRC32(url) % ${slice.count} = ${slice.number - 1}` : sql`1`;
