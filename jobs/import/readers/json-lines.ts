import { isUtf8 } from "node:buffer";
import { messageOf } from "../../../platform/errors.js";
import { parseDate } from "../../../text/dates.js";
import { PAGE_JSON, type PageJson } from "../../../text/reading/file-types.js";
import { TooLarge } from "../../../web/compression.js";
import { looksLikeUrl, normalizeUrl, parseUserUrl } from "../../../web/url.js";
import type { ByteReader } from "./byte-reader.js";
import { type Imported, type ImportOptions, importedPage } from "./imported.js";

/** As seconds this is the year 5138, and as milliseconds 1973. */
const LEAST_MILLISECONDS = 1e11;

type Fields = Map<string, unknown>;

/** `published_at`, `publishedAt` and `Published At` are one field, and null is the same as leaving it out. */
function fieldsOf(line: string): Fields {
  let record: unknown;
  try {
    record = JSON.parse(line.replace(/,$/, ""));
  } catch {
    throw new Error("the line is not valid JSON");
  }
  if (typeof record !== "object" || !record || Array.isArray(record)) throw new Error("the line is not a JSON object");
  return new Map(Object.entries(record).map(([name, value]) => [name.toLowerCase().replace(/[\s_-]/g, ""), value]));
}

function textField(fields: Fields, name: string): string {
  const value = fields.get(name) ?? "";
  if (typeof value !== "string" && typeof value !== "number") throw new Error(`"${name}" is not a string`);
  return String(value).trim().toWellFormed();
}

function urlOf(text: string, baseUrl: string | undefined): string {
  if (!text) throw new Error('"url" is missing');
  if (baseUrl && !URL.canParse(text)) return parseUserUrl(URL.parse(text, baseUrl)?.href ?? text);
  if (!looksLikeUrl(text) && !text.includes(":")) {
    throw new Error(`${JSON.stringify(text.slice(0, 100))} is not a whole URL: give --base-url`);
  }
  return parseUserUrl(text);
}

function linksOf(fields: Fields, url: string): string[] {
  const links = [fields.get("links") ?? []].flat();
  if (!links.every((link) => typeof link === "string")) throw new Error('"links" is not a list of strings');
  return links.flatMap((link) => (link.trim() && normalizeUrl(link, url)) || []);
}

function timeOf(text: string): number {
  if (!/^\d{9,13}(?:\.\d+)?$/.test(text)) return (text && parseDate(text)) || 0;
  return Math.round(Number(text) * (Number(text) < LEAST_MILLISECONDS ? 1000 : 1));
}

/** MongoDB exports a date as `{"$date": …}`. */
function dateIn(fields: Fields): string {
  const value = fields.get("publishedat");
  const date = (value as { $date?: unknown } | undefined)?.$date ?? value;
  return typeof date === "string" ? date.trim() : date ? JSON.stringify(date) : "";
}

/** What the earlier lines of a file said. */
interface Earlier {
  url?: string;
  given?: string;
  lackedText?: boolean;
}

function readRecord(line: string, place: string, baseUrl: string | undefined, earlier: Earlier): Imported[] {
  const fields = fieldsOf(line);
  const field = (name: string) => textField(fields, name);
  const url = urlOf(field("url"), baseUrl);
  const [html, title, text, date] = [field("html"), field("title"), field("text"), dateIn(fields)];
  if (!html && !fields.has("title") && !fields.has("text"))
    throw new Error('it has neither "html" nor "title" and "text"');
  const [publishedAt, language, links] = [timeOf(date), field("language"), linksOf(fields, url)];
  const content =
    html || JSON.stringify({ title, text, language, published_at: publishedAt, links } satisfies PageJson);
  const contentType = html ? "text/html; charset=utf-8" : PAGE_JSON;
  const page = importedPage({ url, contentType, body: Buffer.from(content), publishedAt, language, links, place });
  const misnamed = !html && !fields.has("text") && ["content", "body"].find((name) => fields.get(name));
  const problems = [
    date &&
      !publishedAt &&
      `${JSON.stringify(date.slice(0, 100))} is not a clear date, so the page has none: write it as 2026-01-31`,
    url === earlier.url &&
      field("url") !== earlier.given &&
      `it replaces the record before it, as both are of the page ${url}: give a page as one record`,
    misnamed &&
      !earlier.lackedText &&
      `"${misnamed}" is ignored here and below, so only the title goes in: name it "text" or "html"`,
  ];
  Object.assign(earlier, { url, given: field("url"), lackedText: earlier.lackedText || !!misnamed });
  return [page, ...problems.flatMap((problem) => (problem ? { place, problem } : []))];
}

/** The pages in a file with one JSON object on each line. */
export async function* readJsonLines(
  reader: ByteReader,
  file: string,
  { maxBytes, baseUrl }: ImportOptions,
): AsyncGenerator<Imported> {
  const earlier: Earlier = {};
  for (let number = 1; ; number++) {
    const { bytes, size } = await reader.line(maxBytes);
    if (size === 0) return;
    const place = `${file}:${number}`;
    let records: Imported[];
    try {
      if (size > maxBytes) throw new TooLarge(maxBytes);
      if (!isUtf8(bytes)) throw new Error("the line is not UTF-8: save the file in that encoding");
      const line = bytes.toString().trim();
      // The brackets of a JSON array that has one record on each line.
      records = /^[[\]]?$/.test(line) ? [] : readRecord(line, place, baseUrl, earlier);
    } catch (error) {
      records = [{ place, problem: messageOf(error) }];
    }
    yield* records;
  }
}
