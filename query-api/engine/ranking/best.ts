/** The `count` items with the highest keys, best first. Among equal keys the lower `ties[item]` wins. */
export function best(
  items: ArrayLike<number>,
  keyOf: (item: number) => number,
  ties: Float64Array,
  count: number,
): number[] {
  const size = Math.min(count, items.length);
  // A binary heap with the worst of the best at its root.
  const heap: number[] = [];
  const keys: number[] = [];
  const isWorse = (key: number, item: number, at: number) =>
    key < keys[at] || (key === keys[at] && ties[item] > ties[heap[at]]);
  const sink = (key: number, item: number, from: number, length: number) => {
    let at = from;
    for (let child = 2 * at + 1; child < length; child = 2 * at + 1) {
      if (child + 1 < length && isWorse(keys[child + 1], heap[child + 1], child)) child++;
      if (isWorse(key, item, child)) break;
      keys[at] = keys[child];
      heap[at] = heap[child];
      at = child;
    }
    keys[at] = key;
    heap[at] = item;
  };

  for (let at = 0; at < size; at++) keys[heap.push(items[at]) - 1] = keyOf(items[at]);
  for (let at = (size >> 1) - 1; at >= 0; at--) sink(keys[at], heap[at], at, size);
  for (let at = size; at < items.length && size > 0; at++) {
    const key = keyOf(items[at]);
    if (!isWorse(key, items[at], 0)) sink(key, items[at], 0, size);
  }
  for (let length = size - 1; length > 0; length--) {
    const worst = heap[0];
    sink(keys[length], heap[length], 0, length);
    heap[length] = worst;
  }
  return heap;
}
