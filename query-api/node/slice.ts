import { crc32 } from "node:zlib";
import avsc from "avsc";
import { type Sql, sql } from "../../platform/clickhouse/sql.js";

/** One of `count` even parts of the pages, numbered from 1. */
export interface Slice {
  number: number;
  count: number;
}

export const WHOLE: Slice = { number: 1, count: 1 };

const Text = avsc.Type.forSchema("bytes");

/** Every record that an index is made of starts with its page's URL, so the rest need not be decoded. */
export const recordsIn = ({ number, count }: Slice, records: Buffer[]): Buffer[] =>
  count === 1 ? records : records.filter((avro) => crc32(Text.decode(avro).value) % count === number - 1);

export const rowsIn = ({ number, count }: Slice): Sql =>
  count === 1 ? sql`1` : sql`CRC32(url) % ${count} = ${number - 1}`;
