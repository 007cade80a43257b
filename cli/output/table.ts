import type { SqlResult } from "../../query-api/operations.js";
import { plain, print, styled } from "./text.js";

const WIDEST_PADDED = 100;

const cellOf = (value: unknown): string =>
  value === null || value === undefined ? "" : plain(typeof value === "object" ? JSON.stringify(value) : String(value));

export function printTable({ columns, rows }: SqlResult): void {
  const cells = rows.map((row) => columns.map((column) => cellOf(row[column])));
  const widths = columns.map((column, at) =>
    Math.min(
      WIDEST_PADDED,
      cells.reduce((widest, line) => Math.max(widest, line[at].length), column.length),
    ),
  );
  const isNumeric = columns.map((column) => rows.some((row) => typeof row[column] === "number"));
  const lineOf = (line: string[]) =>
    line
      .map((cell, at) => (isNumeric[at] ? cell.padStart(widths[at]) : cell.padEnd(widths[at])))
      .join("  ")
      .trimEnd();
  print([styled("bold", lineOf(columns.map(plain))), ...cells.map(lineOf)].join("\n"));
}

/** Text that a spreadsheet would take for a formula gets an apostrophe before it. */
export async function printCsv({ columns, rows }: SqlResult): Promise<void> {
  const { stringify } = await import("csv-stringify/sync");
  const defused = (text: string) =>
    /^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(text) && !/^-\d+$/.test(text) ? `'${text}` : text;
  const lines = [columns, ...rows.map((row) => columns.map((column) => row[column]))];
  // Quoted too where a spreadsheet in another locale would start a new cell.
  process.stdout.write(stringify(lines, { cast: { string: defused, boolean: String }, quoted_match: /[;\t\r]/ }));
}

export function printFields(fields: Record<string, unknown>): void {
  const present = Object.entries(fields).filter(([, value]) => cellOf(value) !== "");
  const width = Math.max(...present.map(([name]) => name.length));
  for (const [name, value] of present)
    print(`${styled("dim", name.replaceAll("_", " ").padEnd(width))}  ${cellOf(value)}`);
}
