/** Cuts items into runs of at most `maxBytes` and `maxItems`. An item that is larger stands alone. */
export function* batchesOf<Item>(
  items: Iterable<Item>,
  maxBytes: number,
  bytesOf: (item: Item) => number,
  maxItems = Number.POSITIVE_INFINITY,
) {
  let batch: Item[] = [];
  let bytes = 0;
  for (const item of items) {
    if (batch.length === maxItems || (batch.length > 0 && bytes + bytesOf(item) > maxBytes)) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(item);
    bytes += bytesOf(item);
  }
  if (batch.length > 0) yield batch;
}

/** As `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}
