import { parse } from "csv-parse/sync";
import { messageOf, UserError } from "../platform/errors.js";
import { looksLikeUrl } from "./url.js";

export interface Candidate {
  line: number;
  text: string;
  /** Words follow the URL that may or may not belong to it. */
  unclear?: boolean;
}

interface Row {
  line: number;
  cells: string[];
}

const DELIMITERS = ["\t", ";", ",", "|"];
const SAMPLE_LINES = 100;
const URL_HEADINGS = [
  /^(?:page[ _-]?)?ur[li]s?$/i,
  /^(?:address|(?:perma)?link|loc|href|web ?site)(?:e?s)?$/i,
  /(?:\b|_)(?:url|link|address|page|site)s?(?:\b|_)|urls?$/i,
];
const PICTURE_HEADING = /image|img|thumb|photo|picture|logo|icon|avatar/i;
const HYPERLINK_FORMULA = /^=HYPERLINK\("([^"]*)".*/is;

/** Many programs write TSV with no quoting, and a cell that then starts with a quote would swallow the rows below. */
const hasBareQuote = (text: string): boolean => /(?:^|\t)"(?![^"\t]*(?:""[^"\t]*)*" *(?:\t|$))/m.test(text);

function rowsOf(text: string, delimiter: string, isSample: boolean): Row[] {
  const rows: Row[] = [];
  parse(text, {
    delimiter,
    quote: delimiter === "\t" && hasBareQuote(text) ? false : '"',
    record_delimiter: "\n",
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
    skip_records_with_error: isSample,
    on_record(record: string[], { lines }) {
      const cells = record.map((cell) => cell.trim().replace(HYPERLINK_FORMULA, "$1"));
      if (cells.some(Boolean)) rows.push({ line: lines, cells });
      return null;
    },
  });
  return rows;
}

const hasUrl = ({ cells }: Row): boolean => cells.some(looksLikeUrl);
const isComment = ({ cells }: Row): boolean => /^#(?:\s|https?:)/.test(cells[0] ?? "") && cells.length === 1;

/** The column with the most whole URLs, or failing that the most bare hosts. A heading decides between several. */
function urlColumnOf(rows: Row[]): { column: number; headerLine: number } {
  const counts: number[] = [];
  for (const { cells } of rows) {
    for (const [column, cell] of cells.entries()) {
      counts[column] = (counts[column] ?? 0) + (looksLikeUrl(cell) ? (/^<?https?:/i.test(cell) ? 1000 : 1) : 0);
    }
  }
  for (const heading of URL_HEADINGS) {
    for (const row of rows.filter((row) => !hasUrl(row))) {
      const column = row.cells.findIndex((cell, at) => heading.test(cell) && !PICTURE_HEADING.test(cell) && counts[at]);
      // Only a title, which is narrower than the header, may hold a URL above it.
      const width = ({ cells }: Row) => cells.filter(Boolean).length;
      const above = rows.filter((other) => other.line < row.line && looksLikeUrl(other.cells[column] ?? ""));
      if (column >= 0 && above.every((other) => width(other) < width(row))) return { column, headerLine: row.line };
    }
  }
  return { column: counts.indexOf(counts.reduce((a, b) => Math.max(a, b), 0)), headerLine: 0 };
}

/** How plainly a delimiter makes a table: 2 surely, 1 perhaps, 0 not. A URL may itself hold commas and semicolons. */
function evidenceFor(delimiter: string, sample: string): number {
  const rows = rowsOf(sample, delimiter, true).filter((row) => !isComment(row));
  const data = rows.filter(hasUrl);
  const split = data.filter(({ cells }) => cells.length > 1);
  if (split.length === 0) return 0;
  const { headerLine, column } = urlColumnOf(rows);
  const header = rows.find(({ line }) => line === headerLine);
  if (header && header.cells.length > 1) return 2;
  if (delimiter === "\t") return split.length * 2 > data.length ? 2 : 0;
  if (header || split.length < data.length) return 0;
  // Cut at the wrong delimiter, the URL's cell holds the rest of the row.
  if (data.some(({ cells }) => /\s/.test(cells[column] ?? ""))) return 0;
  if (column > 0 || rows.some((row) => !hasUrl(row) && row.cells.length > 1)) return 2;
  const rest = data.flatMap(({ cells }) => cells.slice(1));
  if (/^"/m.test(sample) || rest.some((cell) => /^$|\s|^https?:/.test(cell))) return 2;
  return rest.some((cell) => /[=?&]|\/[a-z]|\.[a-z]+$/i.test(cell)) ? 0 : 1;
}

/** Titles and headings come before the first thing that is meant as a URL, even a mistyped one. */
export function withoutTitle(candidates: Candidate[]): Candidate[] {
  const first = candidates.findIndex(({ text }) => looksLikeUrl(text) || /\/\/|^\//.test(text));
  return candidates.slice(Math.max(first, 0));
}

/** With no header to choose between columns of whole URLs, all of them are taken. */
function candidatesIn({ line, cells }: Row, column: number): Candidate[] {
  const urls = cells.filter((cell) => /^https?:\/\//i.test(cell));
  return (urls.length > 0 ? urls : [cells[column] ?? ""]).map((text) => ({ line, text }));
}

/** The URL column of CSV or TSV, or undefined if the text is not a table. Lines end in `\n`. */
export function readUrlColumn(text: string): Candidate[] | undefined {
  const sample = text.split("\n", SAMPLE_LINES).join("\n");
  const declared = /^"?sep=(.)"?\n/i.exec(text)?.[1];
  const evidence = DELIMITERS.map((delimiter) => evidenceFor(delimiter, sample));
  const delimiter = declared ?? DELIMITERS[evidence.indexOf(2)];
  if (!delimiter) {
    const unsure = DELIMITERS[evidence.indexOf(1)];
    if (!unsure) return undefined;
    throw new UserError(
      `"${unsure}" could be part of each URL or start a second column. Add a first line: "url" or "url${unsure}note".`,
    );
  }
  let rows: Row[];
  try {
    rows = rowsOf(text, delimiter, false).filter((row) => !isComment(row));
  } catch (error) {
    throw new UserError(`The table cannot be read. ${messageOf(error)}.`);
  }
  const { column, headerLine } = urlColumnOf(rows.slice(0, SAMPLE_LINES));
  if (headerLine === 0) return withoutTitle(rows.flatMap((row) => candidatesIn(row, column)));
  const heading = rows.find(({ line }) => line === headerLine)?.cells[column];
  return rows
    .filter(({ line, cells }) => line > headerLine && cells[column] !== heading)
    .map(({ line, cells }) => ({ line, text: cells[column] ?? "" }));
}
