import { type Sql, sql } from "../../platform/clickhouse/sql.js";
import { awaitedLater } from "../../platform/errors.js";
import type { RankUpdated } from "../../schemas/records/graph.js";
import { type LinkRank, linkRanksTable, pageAnchorsTable, standingsTable, type Table } from "../../schemas/tables.js";
import { type Anchors, NO_ANCHORS } from "./anchors.js";
import type { Graph, Page } from "./graph.js";
import type { Pace } from "./pace.js";
import type { RowReader } from "./row-reader.js";
import { eachRow, isFew, NARROW, type Tables } from "./tables.js";

/** A chunk is full when the sizes of its records come to this, where an anchor text counts as 1. */
const CHUNK_SIZE = 4000;
/** Exact figures that differ by less are the same figures, reached from another start. */
const NOISE = 1e-7;

type Figures<Row> = Omit<Row, "url" | "version">;

/** One of the things that a pass works out for each URL, and the table that has what it was last time. */
export interface Output<Value> {
  table: Table;
  columns: Sql;
  /** How many ranges can be read at once. */
  width: number;
  read(row: RowReader): Value;
  /** What a URL with no row counts as. */
  blank: Value;
  same(one: Value, other: Value): boolean;
  size(value: Value): number;
}

const sameItems = <T>(one: T[], other: T[]) => one.length === other.length && one.every((own, at) => own === other[at]);
const close = (one: number, other: number) => Math.abs(one - other) <= NOISE * Math.max(one, other);

export const anchorsOutput: Output<Anchors> = {
  table: pageAnchorsTable,
  columns: sql`texts, weights`,
  width: 2,
  read: (row) => ({ texts: row.array(() => row.string()), weights: row.array(() => row.double()) }),
  blank: NO_ANCHORS,
  same: (one, other) => sameItems(one.texts, other.texts) && sameItems(one.weights, other.weights),
  size: ({ texts }) => 1 + texts.length,
};

export const standingsOutput: Output<Figures<RankUpdated>> = {
  table: standingsTable,
  columns: sql`authority, trust, spam, duplicateOf`,
  width: NARROW,
  read: (row) => ({ authority: row.double(), trust: row.double(), spam: row.double(), duplicateOf: row.string() }),
  blank: { authority: 1, trust: 0, spam: 0, duplicateOf: "" },
  same: (one, other) =>
    one.authority === other.authority &&
    one.trust === other.trust &&
    one.spam === other.spam &&
    one.duplicateOf === other.duplicateOf,
  size: () => 2,
};

export const exactOutput: Output<Figures<LinkRank>> = {
  table: linkRanksTable,
  columns: sql`mass, trust, spam, leadsTo`,
  width: NARROW,
  read: (row) => ({ mass: row.double(), trust: row.double(), spam: row.double(), leadsTo: row.string() }),
  blank: { mass: 0, trust: 0, spam: 0, leadsTo: "" },
  same: (one, other) =>
    close(one.mass, other.mass) &&
    close(one.trust, other.trust) &&
    close(one.spam, other.spam) &&
    one.leadsTo === other.leadsTo,
  size: () => 1 / 4,
};

export interface Pass {
  tables: Tables;
  graph: Graph;
  version: number;
  pace: Pace;
}

/** Rows come in the order of the pages, so the next page is mostly the one, which saves a look-up in a large map. */
function finderInOrder({ pages, byUrl }: Graph): (url: string) => Page | undefined {
  let next = 0;
  return (url) => {
    const page = pages[next]?.url === url ? pages[next] : byUrl.get(url);
    if (page) next = page.number + 1;
    return page;
  };
}

/**
 * Sends, in chunks, a record for each URL whose value is not the stored one. A URL that left the graph goes blank.
 * Only `suspects` are looked at, when it is known that no others can differ. Tells whether it sent any.
 */
export async function sendChanges<Value>(
  { tables, graph, version, pace }: Pass,
  output: Output<Value>,
  valueOfPage: (page: number) => Value,
  send: (records: (Value & { url: string; version: number })[]) => Promise<void>,
  suspects: Page[] = graph.pages,
): Promise<boolean> {
  let chunk: Parameters<typeof send>[0] = [];
  let size = 0;
  let sentAny = false;
  let sending: Promise<void> | undefined;

  function compare(url: string, value: Value, stored: Value): void {
    if (output.same(value, stored)) return;
    chunk.push({ url, version, ...value });
    sentAny = true;
    size += output.size(value);
  }

  async function flush(): Promise<void> {
    await sending;
    if (chunk.length > 0) sending = awaitedLater(send(chunk));
    [chunk, size] = [[], 0];
  }

  async function drain(hasMore: () => boolean, next: () => void): Promise<void> {
    while (hasMore()) {
      await pace.while(() => hasMore() && size < CHUNK_SIZE, next);
      if (size >= CHUNK_SIZE) await flush();
    }
  }

  const pageAt = finderInOrder(graph);
  const stored = new Uint8Array(graph.pages.length);
  const columns = sql`url, ${output.columns}`;
  const rows =
    suspects !== graph.pages && isFew(suspects.length, graph.pages.length)
      ? tables.rowsOf(
          output.table,
          columns,
          suspects.map(({ url }) => url),
        )
      : tables.ranges(output.table, columns, output.width);
  try {
    for await (const row of rows) {
      await drain(
        () => row.at < row.bytes.length,
        () => {
          const url = row.string();
          const page = pageAt(url);
          if (page) stored[page.number] = 1;
          compare(url, page ? valueOfPage(page.number) : output.blank, output.read(row));
        },
      );
    }
    let at = 0;
    await drain(
      () => at < suspects.length,
      () => {
        const { url, number } = suspects[at++];
        if (!stored[number]) compare(url, valueOfPage(number), output.blank);
      },
    );
    await flush();
  } finally {
    // Even a pass that fails must have nothing under way when the next one reads the tables.
    await sending;
  }
  return sentAny;
}

/** The last pass's PageRank, which saves this one some rounds and changes nothing else. */
export async function readLastMass({ tables, graph, pace }: Pass): Promise<Float64Array> {
  const mass = new Float64Array(graph.pages.length);
  const pageAt = finderInOrder(graph);
  for await (const row of tables.ranges(linkRanksTable, sql`url, mass`, exactOutput.width)) {
    await eachRow(row, pace, () => {
      const [page, last] = [pageAt(row.string()), row.double()];
      if (page) mass[page.number] = last;
    });
  }
  return mass;
}
