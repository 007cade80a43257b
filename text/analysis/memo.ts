/**
 * Remembers what `compute` gave for recent strings. It keeps two generations and drops the older one whole, which
 * costs a hit nothing, where an LRU list must be relinked for every word of every page.
 */
export function memo<Value>(capacity: number, compute: (key: string) => Value): (key: string) => Value {
  let recent = new Map<string, Value>();
  let older = new Map<string, Value>();
  return (key) => {
    const known = recent.get(key);
    if (known !== undefined) return known;
    // A slice of a string keeps the whole page that it was cut from alive. This makes V8 copy it.
    const copy = ` ${key}`.slice(1);
    const value = older.get(copy) ?? compute(copy);
    if (recent.size >= capacity) [older, recent] = [recent, new Map()];
    recent.set(copy, value);
    return value;
  };
}
