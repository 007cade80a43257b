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
