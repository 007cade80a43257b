import { unescape as percentDecode } from "node:querystring";
import type { Block, ReadPage } from "../../schemas/page.js";
import { type Analysis, FIELD, PIECE, POSITION_SHIFT } from "../../schemas/records/tokens.js";
import { Passages } from "./passages.js";
import { forEachToken } from "./tokens.js";

/** Positions left empty between blocks, so that no phrase runs from one into the next. */
const BLOCK_GAP = 4;

/** A page's terms as they come, in two flat lists that are sorted by term at the end. */
class Occurrences {
  position = 0;
  private readonly numbers = new Map<string, number>();
  private readonly counts: number[] = [];
  private readonly owners: number[] = [];
  private readonly values: number[] = [];

  /** The first token of the text counts as `firstField`. */
  addText(text: string, firstField: number, laterField: number, passages?: Passages): void {
    let field = firstField;
    forEachToken(text, ({ words, joined }, start) => {
      passages?.reach(start, this.position);
      if (joined) this.add(joined, field);
      for (const { term, pieces } of words) {
        this.add(term, field);
        for (const piece of pieces) this.add(piece, field | PIECE);
        this.position++;
      }
      field = laterField;
    });
    this.position += BLOCK_GAP;
  }

  private add(term: string, flags: number): void {
    let number = this.numbers.get(term);
    if (number === undefined) {
      number = this.counts.push(0) - 1;
      this.numbers.set(term, number);
    }
    this.counts[number]++;
    this.owners.push(number);
    this.values.push((this.position << POSITION_SHIFT) | flags);
  }

  byTerm(): Pick<Analysis, "terms" | "counts" | "occurrences"> {
    const { counts, owners, values } = this;
    const next = counts.slice();
    for (let number = 0, start = 0; number < counts.length; start += counts[number++]) next[number] = start;
    const occurrences = values.slice();
    for (let at = 0; at < values.length; at++) occurrences[next[owners[at]]++] = values[at];
    return { terms: [...this.numbers.keys()], counts, occurrences };
  }
}

/** The path of an address as words, less the ending that names a file's type. */
function wordsInPath(url: string): string {
  const path = URL.parse(url)?.pathname ?? "";
  return percentDecode(path.replace(/(\/index)?\.[a-z]{2,5}$/i, "")).normalize();
}

const FIELDS_OF_ROLE: Record<Block["role"], [first: number, later: number]> = {
  body: [FIELD.opening, FIELD.body],
  heading: [FIELD.heading, FIELD.heading],
  // What follows a defined name is mostly its parameters or its type.
  definition: [FIELD.definition, FIELD.opening],
  boilerplate: [FIELD.boilerplate, FIELD.boilerplate],
};

/** Everything that the index needs of a page's text. */
export function analysePage(url: string, page: Pick<ReadPage, "title" | "description" | "blocks">): Analysis {
  const occurrences = new Occurrences();
  const passages = new Passages();
  const addShown = (block: Block, first: number, later: number) => {
    const text = block.text.normalize();
    passages.startBlock({ ...block, text }, occurrences.position);
    occurrences.addText(text, first, later, passages);
    passages.endBlock();
  };

  occurrences.addText(page.title.normalize(), FIELD.title, FIELD.title);
  occurrences.addText(wordsInPath(url), FIELD.url, FIELD.url);
  if (page.description) {
    addShown({ text: page.description, role: "body", level: 0, fragment: "" }, FIELD.description, FIELD.description);
  }
  const hasMainText = page.blocks.some(({ role }) => role !== "boilerplate");
  for (const block of page.blocks) {
    const [first, later] = FIELDS_OF_ROLE[hasMainText ? block.role : "body"];
    if (first === FIELD.boilerplate) occurrences.addText(block.text.normalize(), first, later);
    else if (block.text) addShown(block, first, later);
  }
  return { ...occurrences.byTerm(), ...passages.finish() };
}
