const SLOTS = 1_024;

function slotOf(text: string, start: number, end: number): number {
  let hash = 0;
  for (let at = start; at < end; at++) hash = (hash * 37 + (text.charCodeAt(at) | 32)) & (SLOTS - 1);
  return hash;
}

function spells(name: string, text: string, start: number, end: number): boolean {
  if (name.length !== end - start) return false;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if ((code >= 65 && code <= 90 ? code + 32 : code) !== name.charCodeAt(at - start)) return false;
  }
  return true;
}

/** Finds a name where it stands in the markup, in either case. A Map would need a new string for every tag. */
export class NameTable<Value> {
  private readonly slots: ({ name: string; value: Value } | undefined)[] = new Array(SLOTS).fill(undefined);

  constructor(entries: Iterable<readonly [lowerCaseName: string, Value]>) {
    for (const [name, value] of entries) {
      let slot = slotOf(name, 0, name.length);
      while (this.slots[slot]) slot = (slot + 1) % SLOTS;
      this.slots[slot] = { name, value };
    }
  }

  find(text: string, start: number, end: number): Value | undefined {
    for (let slot = slotOf(text, start, end); ; slot = (slot + 1) % SLOTS) {
      const entry = this.slots[slot];
      if (!entry || spells(entry.name, text, start, end)) return entry?.value;
    }
  }
}
