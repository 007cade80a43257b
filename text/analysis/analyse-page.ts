import { unescape as percentDecode } from "node:querystring";
import type { Block, ReadPage } from "../../schemas/page.js";
import { type Analysis, FIELD } from "../../schemas/records/tokens.js";
import { type Layout, layoutOf, throughout } from "./fields.js";
import { Occurrences } from "./occurrences.js";
import { Passages } from "./passages.js";
import { spans } from "./tokens.js";

const occurrences = new Occurrences();

/** The path of an address as words, less the ending that names a file's type. */
function wordsInPath(url: string): string {
  const path = URL.parse(url)?.pathname ?? "";
  return percentDecode(path.replace(/(\/index)?\.[a-z]{2,5}$/i, ""));
}

/** Text below U+0300 is in composed form already, and asking ICU costs more than looking. */
const composed = (text: string) => (/[\u0300-\uffff]/.test(text) ? text.normalize() : text);

type PageText = Pick<ReadPage, "title" | "description" | "blocks"> & Partial<Pick<ReadPage, "links">>;

/** Everything that the index needs of a page's text. */
export function analysePage(url: string, page: PageText): Analysis {
  const passages = new Passages();
  const linkTexts = new Set<string>();
  for (const link of page.links ?? []) if (!link.inMenu && link.url !== url) linkTexts.add(link.text);

  const addUnshown = (written: string, field: number) => {
    spans.read(composed(written));
    occurrences.add(throughout(field));
  };
  const addShown = (block: Block, layout?: Layout) => {
    const text = composed(block.text);
    spans.read(text);
    passages.startBlock(block, text, occurrences.position);
    occurrences.add(layout ?? layoutOf(block, text, linkTexts), passages, block.bookmarks);
    passages.endBlock();
  };

  occurrences.clear();
  addUnshown(page.title, FIELD.title);
  addUnshown(wordsInPath(url), FIELD.url);
  if (page.description)
    addShown({ text: page.description, role: "body", level: 0, fragment: "" }, throughout(FIELD.description));
  const hasMainText = page.blocks.some(({ role }) => role !== "boilerplate");
  for (const block of page.blocks) {
    if (block.role === "boilerplate" && hasMainText) addUnshown(block.text, FIELD.boilerplate);
    else if (block.text) addShown(block);
  }
  return { ...occurrences.byTerm(), ...passages.finish() };
}
