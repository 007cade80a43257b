import type { SqlResult } from "../operations.js";

interface CompactResult {
  meta: { name: string; type: string }[];
  data: unknown[][];
}

type Reader = (value: unknown) => unknown;

/** Splits "A, B(C, D)" at its outer commas. */
function splitTypes(list: string): string[] {
  const types = [""];
  let depth = 0;
  for (const token of list.match(/'(?:[^'\\]|\\.)*'|`[^`]*`|, |./gs) ?? []) {
    depth += Number(token === "(") - Number(token === ")");
    if (token === ", " && depth === 0) types.push("");
    else types[types.length - 1] += token;
  }
  return types;
}

/** Applies a reader to each item of an array or value of an object. */
const eachPart = (value: unknown, read: (part: unknown, at: number) => unknown) =>
  Array.isArray(value)
    ? value.map(read)
    : Object.fromEntries(Object.entries(value as object).map(([key, part], at) => [key, read(part, at)]));

/** Wide integers arrive quoted. One becomes a number where a double holds it exactly, and stays text otherwise. */
function readerFor(type: string): Reader {
  const [, outer, inner = ""] = type.match(/^(\w+)(?:\((.*)\))?$/s) ?? [];
  if (/^U?Int(64|128|256)$/.test(outer)) return (text) => (Number.isSafeInteger(Number(text)) ? Number(text) : text);
  if (!/Int(64|128|256)/.test(inner)) return (value) => value;
  // A tuple's elements may have names before their types.
  const parts = splitTypes(inner).map((part) => readerFor(part.replace(/^(\w+|`[^`]*`) /, "")));
  const last = parts[parts.length - 1];
  switch (outer) {
    case "Tuple":
      return (value) => eachPart(value, (part, at) => parts[at](part));
    case "Array":
    case "Map":
      return (value) => eachPart(value, last);
    case "Nullable":
    case "LowCardinality":
    case "SimpleAggregateFunction":
      return (value) => (value === null ? null : last(value));
    default:
      return (value) => value;
  }
}

/** Reads ClickHouse's JSONCompact format. */
export function readResult(bytes: Buffer): SqlResult {
  const { meta, data } = JSON.parse(bytes.toString()) as CompactResult;
  const readers = meta.map(({ type }) => readerFor(type));
  return {
    columns: meta.map(({ name }) => name),
    rows: data.map((row) => Object.fromEntries(meta.map(({ name }, at) => [name, readers[at](row[at])]))),
  };
}
