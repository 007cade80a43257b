import { UserError } from "../../platform/errors.js";
import type { SqlResult } from "../operations.js";

interface CompactResult {
  meta: { name: string }[];
  data: unknown[][];
  totals?: unknown[];
}

const ESCAPE_QUOTE_OR_LONG_NUMBER = /\\.|"|(?<=[[,:\s])-?[\d.]{16,}(?![\d.e])/g;

function withInexactNumbersQuoted(json: string): string {
  let isInString = false;
  return json.replace(ESCAPE_QUOTE_OR_LONG_NUMBER, (token) => {
    if (token === '"') isInString = !isInString;
    return isInString || token === '"' || String(Number(token)) === token ? token : `"${token}"`;
  });
}

/** Reads ClickHouse's JSONCompact format. A number that would lose digits as a double becomes text. */
export function readResult(bytes: Buffer): SqlResult {
  const { meta, data, totals }: CompactResult = JSON.parse(withInexactNumbersQuoted(bytes.toString()));
  if (totals) throw new UserError("An answer has no place for WITH TOTALS: WITH ROLLUP gives the total as a row.");
  return {
    columns: meta.map(({ name }) => name),
    rows: data.map((row) => Object.fromEntries(meta.map(({ name }, at) => [name, row[at]]))),
  };
}
