import { decodeHTML } from "entities/decode";
import { EXACT_TOTAL, type Explanation, type SearchResult } from "../../query-api/engine/types.js";
import { counted, plain, print, styled } from "./text.js";

const highlighted = (snippet: string): string =>
  snippet
    .split(/<\/?mark>/)
    .map((part, at) => (at % 2 ? styled("bold", plain(decodeHTML(part))) : plain(decodeHTML(part))))
    .join("");

function printExplanation({ label, value, parts = [] }: Explanation, indent: string): void {
  print(styled("dim", `${indent}${value.toFixed(3)} ${plain(label)}`));
  for (const part of parts) printExplanation(part, `${indent}  `);
}

export function printHits({ hits, total, searched_for }: SearchResult, offset: number): void {
  if (searched_for) print(`Searched instead for: ${plain(searched_for)}\n`);
  hits.forEach((hit, at) => {
    print(`${offset + at + 1}. ${styled("bold", plain(hit.title))}${hit.fresh ? styled("yellow", " [fresh]") : ""}`);
    print(`   ${styled("green", plain(hit.section?.url ?? hit.url))}`);
    if (hit.snippet) print(`   ${highlighted(hit.snippet)}`);
    if (hit.missing.length > 0) print(styled("dim", `   Missing: ${plain(hit.missing.join(", "))}`));
    if (hit.explanation) printExplanation(hit.explanation, "   ");
    print();
  });
  print(
    total === 0
      ? "No page matches."
      : `${total > EXACT_TOTAL ? "At least " : ""}${counted(total, "page matches", "pages match")}.`,
  );
}
