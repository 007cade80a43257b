import { withRoom } from "../storage/bytes.js";
import type { Opened } from "../storage/catalog.js";
import { type Kind, ROW, ROW_WIDTH } from "../storage/segment.js";

export interface Versioned {
  url: string;
  version: number;
}

/** Each URL's slot, and the highest version of each kind of record that the index holds for it. */
export class Versions {
  private readonly slots = new Map<bigint, number>();
  private nextSlot = 0;
  private readonly highest: Record<Kind, Float64Array> = {
    pages: new Float64Array(0),
    anchors: new Float64Array(0),
    ranks: new Float64Array(0),
  };

  constructor(private readonly idOf: (url: string) => bigint) {}

  learn({ segment: { kind }, table }: Opened): void {
    for (let at = 0; at < table.length; at += ROW_WIDTH) {
      const slot = table[at + ROW.slot];
      this.slots.set((BigInt(table[at + ROW.idHigh]) << 32n) | BigInt(table[at + ROW.idLow]), slot);
      this.nextSlot = Math.max(this.nextSlot, slot + 1);
      this.highest[kind] = withRoom(this.highest[kind], slot + 1);
      this.highest[kind][slot] = Math.max(this.highest[kind][slot], table[at + ROW.version]);
    }
  }

  /**
   * The records that are not out of date, each with the first columns of its row. An equal version replaces the one
   * before it, as in ClickHouse, which lets a page be analysed again.
   */
  admit<Record extends Versioned>(kind: Kind, records: readonly Record[], stamp: number): [Record, number[]][] {
    const admitted = new Map<number, [Record, number[]]>();
    for (const record of records) {
      const id = this.idOf(record.url);
      const slot = this.slots.get(id) ?? this.nextSlot++;
      this.slots.set(id, slot);
      if (record.version < (admitted.get(slot)?.[0].version ?? this.highest[kind][slot] ?? 0)) continue;
      admitted.set(slot, [record, [slot, stamp, record.version, Number(id >> 32n), Number(id & 0xffffffffn)]]);
    }
    return [...admitted.values()];
  }
}
