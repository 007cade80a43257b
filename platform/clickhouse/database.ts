import type { ClickHouseClient } from "@clickhouse/client";
import { ClickHouseError } from "@clickhouse/client";
import type { Table } from "../../schemas/tables.js";
import { messageOf, Unavailable } from "../errors.js";
import type { Sql } from "./sql.js";

/** Lends a client for one statement: of the embedded engine, or of a server. */
export interface Connections {
  use<T>(work: (client: ClickHouseClient) => Promise<T>): Promise<T>;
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

const BAD_DATA = /^(CANNOT_PARSE|INCORRECT_DATA|UNKNOWN_ELEMENT_OF_ENUM|SIZES_OF_ARRAYS|TYPE_MISMATCH|ARGUMENT_OUT)/;

export class Database {
  constructor(private readonly connections: Connections) {}

  /** The whole result is held in memory, so read a large table in ranges of its key. */
  rows<Row>(query: Sql): Promise<Row[]> {
    return this.use(async (client) => (await client.query({ query: query.text, format: "JSONEachRow" })).json<Row>());
  }

  /** The result's bytes in any of ClickHouse's output formats, for results too large to be objects. */
  bytes(query: Sql, format: string): Promise<Buffer> {
    return this.use(async (client) => {
      const { stream } = await client.exec({ query: `${query.text}\nFORMAT ${format}` });
      return Buffer.concat(await stream.toArray());
    });
  }

  /** Resolves once the rows are durable. */
  async insert<Row>(table: Table<Row>, rows: readonly Row[]): Promise<void> {
    if (rows.length === 0) return;
    await this.use((client) =>
      client.insert({ table: table.name, columns: table.columns, values: rows, format: "JSONEachRow" }),
    );
  }

  async run(statement: Sql): Promise<void> {
    await this.use((client) => client.command({ query: statement.text }));
  }

  close(): Promise<void> {
    return this.connections.close();
  }

  /** Only rows that can never go in are the caller's fault. Anything else is worth waiting out. */
  private async use<T>(work: (client: ClickHouseClient) => Promise<T>): Promise<T> {
    try {
      return await this.connections.use(work);
    } catch (error) {
      if (error instanceof ClickHouseError && BAD_DATA.test(error.type ?? "")) throw error;
      throw new Unavailable(`ClickHouse: ${messageOf(error)}`, { cause: error });
    }
  }
}
