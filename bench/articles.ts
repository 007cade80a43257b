// Scores the reading of saved article pages: node dist/bench/articles.js FOLDER [--each]
// FOLDER holds expected.jsonl, with {name, file, url, title, published, lang, text} a line, and the gzipped UTF-8 pages.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";
import { readPage } from "../text/reading/read-page.js";

interface Expected {
  name: string;
  file: string;
  url: string | null;
  title: string | null;
  published: string | null;
  lang: string | null;
  text: string;
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];

function shinglesOf(text: string): Map<string, number> {
  const words = wordsOf(text);
  const counts = new Map<string, number>();
  for (let at = 0; at + 4 <= words.length; at++) {
    const shingle = words.slice(at, at + 4).join(" ");
    counts.set(shingle, (counts.get(shingle) ?? 0) + 1);
  }
  return counts;
}

const sum = (values: Iterable<number>): number => [...values].reduce((total, value) => total + value, 0);

function overlap(found: string, wanted: string): { precision: number; recall: number } {
  const [ours, theirs] = [shinglesOf(found), shinglesOf(wanted)];
  const shared = sum([...ours].map(([shingle, count]) => Math.min(count, theirs.get(shingle) ?? 0)));
  return { precision: shared / (sum(ours.values()) || 1), recall: shared / (sum(theirs.values()) || 1) };
}

async function score(folder: string, expected: Expected) {
  const page = await readPage({
    url: expected.url ?? "https://example.org/article",
    contentType: "text/html; charset=utf-8",
    body: gunzipSync(readFileSync(join(folder, expected.file))),
  });
  const mainText = page.blocks.flatMap((block) => (block.role === "boilerplate" ? [] : block.text)).join(" ");
  const [title, wantedTitle] = [page.title, expected.title ?? ""].map((text) => wordsOf(text).join(" "));
  const check = (label: string | null, isRight: (label: string) => boolean) => (label ? isRight(label) : undefined);
  return {
    name: expected.name,
    ...overlap(mainText, expected.text),
    "titles, word for word": check(expected.title, () => title === wantedTitle),
    "titles, a site name allowed": check(expected.title, () => title.includes(wantedTitle)),
    dates: check(expected.published, (date) => Math.abs(page.publishedAt - Date.parse(date)) < 1_000),
    languages: check(expected.lang, (tag) => page.language === tag.slice(0, 2).toLowerCase()),
  };
}

const { values, positionals } = parseArgs({ options: { each: { type: "boolean" } }, allowPositionals: true });
const [folder] = positionals;
if (!folder) {
  console.error("Usage: node dist/bench/articles.js FOLDER [--each]");
  process.exit(2);
}
const lines = readFileSync(join(folder, "expected.jsonl"), "utf8").trim().split("\n");
const scores = await Promise.all(lines.map((line) => score(folder, JSON.parse(line))));
if (values.each) for (const page of scores) console.log(JSON.stringify(page));

const precision = sum(scores.map((page) => page.precision)) / scores.length;
const recall = sum(scores.map((page) => page.recall)) / scores.length;
const f1 = (2 * precision * recall) / (precision + recall);
console.log(
  `main text of ${scores.length} pages: F1 ${f1.toFixed(3)}, precision ${precision.toFixed(3)}, recall ${recall.toFixed(3)}`,
);
for (const field of ["titles, word for word", "titles, a site name allowed", "dates", "languages"] as const) {
  const labelled = scores.filter((page) => page[field] !== undefined);
  console.log(`${field}: ${labelled.filter((page) => page[field]).length} of ${labelled.length}`);
}
