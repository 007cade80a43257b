import type { ClickHouseClient } from "@clickhouse/client";
import type { AvroTable, Table } from "../../schemas/tables.js";
import { avroFile } from "./avro-file.js";
import { translated } from "./faults.js";
import type { Sql } from "./sql.js";

/** Lends a client for one statement: of the embedded engine, or of a server. */
export interface Connections {
  /** `insertedRows` is given for an insert, which is given up on sooner than other statements. */
  use<T>(work: (client: ClickHouseClient) => Promise<T>, insertedRows?: number): Promise<T>;
  /** The file comes in pieces, so that it need not be copied. */
  insertAvro(table: string, file: readonly Uint8Array[]): Promise<void>;
  /** True if no other process can write to the tables. */
  readonly isExclusive?: boolean;
  close(): Promise<void>;
}

/** Set once for a connection, never for a call: the embedded engine would keep a call's settings for later ones. */
export const SESSION_SETTINGS = {
  max_query_size: "67108864",
  max_ast_elements: "1000000",
  // Times fit in a JavaScript number. A query that needs an id must select toString(id).
  output_format_json_quote_64bit_integers: 0,
  input_format_parallel_parsing: 0,
  output_format_parallel_formatting: 0,
  session_timezone: "UTC",
} as const;

export class Database {
  private readonly inserts = new Map<Table, number>();

  constructor(private readonly connections: Connections) {}

  /** The whole result is held in memory, so read a large table in ranges of its key. */
  rows<Row>(query: Sql): Promise<Row[]> {
    return this.use(async (client) => (await client.query({ query: query.text, format: "JSONEachRow" })).json<Row>());
  }

  /** A result in any of ClickHouse's formats, if it is too large to be objects. Reading stops once past `most`. */
  bytes(query: Sql, format: string, most = Number.POSITIVE_INFINITY): Promise<Buffer> {
    return this.use(async (client) => {
      const { stream } = await client.exec({ query: `${query.text}\nFORMAT ${format}` });
      const chunks: Buffer[] = [];
      let length = 0;
      for await (const chunk of stream) {
        chunks.push(chunk);
        length += chunk.length;
        if (length > most) break;
      }
      return Buffer.concat(chunks);
    });
  }

  /** Resolves once the rows are durable. */
  async insert<Row>(table: Table<Row>, rows: readonly Row[]): Promise<void> {
    const { name, shape } = table;
    if (shape) return this.insertEncoded({ name, shape }, rows.map(shape.encode));
    if (rows.length === 0) return;
    const inserting = this.use(
      (client) => client.insert({ table: name, values: rows, format: "JSONEachRow" }),
      rows.length,
    );
    await inserting.finally(() => this.inserts.set(table, (this.inserts.get(table) ?? 0) + 1));
  }

  /** Records go in as the topic carried them: nothing is decoded on this thread, and Avro is read faster than JSON. */
  async insertEncoded({ name, shape }: AvroTable, records: readonly Uint8Array[]): Promise<void> {
    if (records.length > 0) await this.insertFile(name, avroFile(shape, records));
  }

  insertFile(table: string, avroFile: readonly Uint8Array[]): Promise<void> {
    return translated(this.connections.insertAvro(table, avroFile));
  }

  /** Rises with every `insert` of JSON rows. Unknown where other processes write too. */
  revisionOf(table: Table): number | undefined {
    return this.connections.isExclusive ? (this.inserts.get(table) ?? 0) : undefined;
  }

  async run(statement: Sql): Promise<void> {
    await this.use((client) => client.command({ query: statement.text }));
  }

  close(): Promise<void> {
    return this.connections.close();
  }

  private use<T>(work: (client: ClickHouseClient) => Promise<T>, insertedRows?: number): Promise<T> {
    return translated(this.connections.use(work, insertedRows));
  }
}
