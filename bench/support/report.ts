export type Cell = string | number | undefined;

const textOf = (cell: Cell) =>
  typeof cell === "number"
    ? cell.toLocaleString("en", cell >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 })
    : (cell ?? "");

/** As Markdown, ready for the benchmark page. */
export function printTable(head: string[], rows: Cell[][]): void {
  const lines = [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.map(textOf).join(" | ")} |`);
  console.log(`\n${lines.join("\n")}`);
}

export const step = (text: string): void => console.error(`${new Date().toISOString().slice(11, 19)} ${text}`);
