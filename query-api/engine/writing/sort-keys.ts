import { endianness } from "node:os";
import type { TermTable } from "../../../text/analysis/term-table.js";

const FEW = 24;

/** Three bytes of an entry as one number, in which a byte past its end is lower than any. */
function digitOf(table: TermTable, number: number, depth: number): number {
  const at = table.start(number) + depth;
  const left = table.end(number) - at;
  const { bytes } = table;
  return (
    (left > 0 ? (bytes[at] + 1) << 18 : 0) |
    (left > 1 ? (bytes[at + 1] + 1) << 9 : 0) |
    (left > 2 ? bytes[at + 2] + 1 : 0)
  );
}

/** Sorts a table's entries by their bytes: natively by the first three, then each run of equals by the next three. */
export function sortedKeys(table: TermTable): Int32Array {
  const numbers = new Int32Array(table.size);
  const packed = new BigUint64Array(numbers.length);
  // Pairs of a number and its digit, which is the higher half.
  const halves = new Int32Array(packed.buffer);
  const [LOW, HIGH] = endianness() === "LE" ? [0, 1] : [1, 0];

  function insertionSort(start: number, end: number): void {
    for (let next = start + 1; next < end; next++) {
      const number = halves[2 * next + LOW];
      const digit = halves[2 * next + HIGH];
      let at = next;
      for (; at > start && halves[2 * at - 2 + HIGH] > digit; at--) {
        halves[2 * at] = halves[2 * at - 2];
        halves[2 * at + 1] = halves[2 * at - 1];
      }
      halves[2 * at + LOW] = number;
      halves[2 * at + HIGH] = digit;
    }
  }

  for (let at = 0; at < numbers.length; at++) halves[2 * at + LOW] = at;
  for (const runs = [0, numbers.length, 0]; runs.length > 0; ) {
    const depth = runs.pop() as number;
    const end = runs.pop() as number;
    const start = runs.pop() as number;
    for (let at = start; at < end; at++) halves[2 * at + HIGH] = digitOf(table, halves[2 * at + LOW], depth);
    if (end - start > FEW) packed.subarray(start, end).sort();
    else insertionSort(start, end);
    for (let first = start, at = start + 1; at <= end; at++) {
      if (at < end && halves[2 * at + HIGH] === halves[2 * first + HIGH]) continue;
      if (at - first > 1) runs.push(first, at, depth + 3);
      first = at;
    }
  }
  for (let at = 0; at < numbers.length; at++) numbers[at] = halves[2 * at + LOW];
  return numbers;
}
