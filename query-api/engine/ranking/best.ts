/** Some pages and, in the same order, what they are sorted by. */
export interface Keyed {
  slots: Int32Array;
  keys: Float64Array;
  /** The arrays may be longer. */
  count: number;
}

/** A binary heap of places in a `Keyed`, with the worst at its root. */
function sink(heap: number[], length: number, from: number, place: number, list: Keyed, ties: Float64Array): void {
  let at = from;
  for (let child = 2 * at + 1; child < length; child = 2 * at + 1) {
    if (child + 1 < length && isWorse(heap[child + 1], heap[child], list, ties)) child++;
    if (isWorse(place, heap[child], list, ties)) break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = place;
}

const isWorse = (a: number, b: number, { slots, keys }: Keyed, ties: Float64Array) =>
  keys[a] < keys[b] || (keys[a] === keys[b] && ties[slots[a]] > ties[slots[b]]);

/** The places of the `count` highest keys, best first. Among equal keys the lower `ties[slot]` wins. */
export function best(list: Keyed, ties: Float64Array, count: number): number[] {
  const { keys } = list;
  const size = Math.min(count, list.count);
  const heap: number[] = [];
  for (let place = 0; place < size; place++) heap.push(place);
  for (let at = (size >> 1) - 1; at >= 0; at--) sink(heap, size, at, heap[at], list, ties);
  for (let place = size; place < list.count && size > 0; place++) {
    if (keys[place] >= keys[heap[0]] && isWorse(heap[0], place, list, ties)) sink(heap, size, 0, place, list, ties);
  }
  for (let length = size - 1; length > 0; length--) {
    const worst = heap[0];
    sink(heap, length, 0, heap[length], list, ties);
    heap[length] = worst;
  }
  return heap;
}

/** Moves the best of the places from `from` on to before `to`, in no order. For thousands, that is far quicker than `best`. */
export function bringForward(places: Int32Array, from: number, to: number, list: Keyed, ties: Float64Array): void {
  for (let low = from, high = places.length - 1; low < to && to <= high; ) {
    // By chance, so that no order of the pages is a slow one.
    const pivot = places[low + Math.floor(Math.random() * (high - low + 1))];
    let left = low;
    let right = high;
    while (left <= right) {
      while (isWorse(pivot, places[left], list, ties)) left++;
      while (isWorse(places[right], pivot, list, ties)) right--;
      if (left > right) break;
      const place = places[left];
      places[left++] = places[right];
      places[right--] = place;
    }
    if (to <= right) high = right;
    else low = left;
  }
}
