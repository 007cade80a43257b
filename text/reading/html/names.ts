import type { CodeUnits } from "./code-units.js";

const SLOTS = 1_024;

const mixed = (hash: number, code: number) => (hash * 37 + (code | 32)) & (SLOTS - 1);

function spells(name: Uint8Array, text: CodeUnits, start: number, end: number): boolean {
  if (name.length !== end - start) return false;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if ((code >= 65 && code <= 90 ? code + 32 : code) !== name[at - start]) return false;
  }
  return true;
}

/** Finds a name where it stands in the markup, in either case. A Map would need a new string for every tag. */
export class NameTable<Value> {
  private readonly slots: ({ name: Uint8Array; value: Value } | undefined)[] = new Array(SLOTS).fill(undefined);

  constructor(entries: Iterable<readonly [lowerCaseName: string, Value]>) {
    for (const [text, value] of entries) {
      const name = Buffer.from(text);
      let slot = name.reduce(mixed, 0);
      while (this.slots[slot]) slot = (slot + 1) % SLOTS;
      this.slots[slot] = { name, value };
    }
  }

  find(text: CodeUnits, start: number, end: number): Value | undefined {
    let slot = 0;
    for (let at = start; at < end; at++) slot = mixed(slot, text.charCodeAt(at));
    for (; ; slot = (slot + 1) % SLOTS) {
      const entry = this.slots[slot];
      if (!entry || spells(entry.name, text, start, end)) return entry?.value;
    }
  }
}
