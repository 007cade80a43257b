import { IdTable } from "../../../platform/id-table.js";
import { withRoom } from "../storage/bytes.js";
import type { Opened } from "../storage/catalog.js";
import { type Kind, ROW, ROW_WIDTH } from "../storage/segment.js";

export interface Versioned {
  url: string;
  version: number;
}

/** Each URL's slot, and the highest version of each kind of record that the index holds for it. */
export class Versions {
  private readonly ids = new IdTable();
  /** By an id's number in `ids`. */
  private slots = new Int32Array(0);
  private nextSlot = 0;
  private readonly highest: Record<Kind, Float64Array> = {
    pages: new Float64Array(0),
    anchors: new Float64Array(0),
    ranks: new Float64Array(0),
  };

  constructor(private readonly idOf: (url: string) => bigint) {}

  private slotOf(idHigh: number, idLow: number, slotIfNew: number): number {
    const known = this.ids.size;
    const number = this.ids.add(idLow | 0, idHigh | 0);
    if (number === known) {
      this.slots = withRoom(this.slots, number + 1);
      this.slots[number] = slotIfNew;
      this.nextSlot = Math.max(this.nextSlot, slotIfNew + 1);
    }
    return this.slots[number];
  }

  learn({ segment: { kind }, table }: Opened): void {
    for (let at = 0; at < table.length; at += ROW_WIDTH) {
      const slot = this.slotOf(table[at + ROW.idHigh], table[at + ROW.idLow], table[at + ROW.slot]);
      this.highest[kind] = withRoom(this.highest[kind], slot + 1);
      this.highest[kind][slot] = Math.max(this.highest[kind][slot], table[at + ROW.version]);
    }
  }

  /**
   * The records that are not out of date, each with the first columns of its row. An equal version replaces the one
   * before it, as in ClickHouse, which lets a page be analysed again.
   */
  *admit<Record extends Versioned>(
    kind: Kind,
    records: Iterable<Record>,
    stamp: number,
  ): Generator<[Record, number[]]> {
    const admitted = new Map<number, number>();
    for (const record of records) {
      const id = this.idOf(record.url);
      const [idHigh, idLow] = [Number(id >> 32n), Number(id & 0xffffffffn)];
      const slot = this.slotOf(idHigh, idLow, this.nextSlot);
      if (record.version < (admitted.get(slot) ?? this.highest[kind][slot] ?? 0)) continue;
      admitted.set(slot, record.version);
      yield [record, [slot, stamp, record.version, idHigh, idLow]];
    }
  }
}
