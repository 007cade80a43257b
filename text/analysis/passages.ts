import type { Block } from "../../schemas/page.js";
import type { Analysis } from "../../schemas/records/tokens.js";
import { characters } from "./characters.js";

/** A passage ends at the first block or sentence past the one length, or else at the first word past the other. */
const ENOUGH_CHARACTERS = 110;
const MOST_CHARACTERS = 200;
const SECTION_TITLE_LENGTH = 80;
/** Keeps a heading, a cell or a list's item apart from what follows it in a passage. */
export const BLOCK_SEPARATOR = " · ";
const ENDS_CLAUSE = /[.!?:;,。！？：…]/;
const [SPACE, IDEOGRAPHIC_STOP] = [32, 0x3002];

const endsSentence = (code: number) => code === 46 || code === 33 || code === 63;

/** Cuts a page's text into the passages that serve as snippets, while the analyser walks its words. */
export class Passages {
  private readonly lines: string[] = [];
  private readonly positions: number[] = [];
  private readonly sections = {
    sectionStarts: [] as number[],
    sectionTitles: [] as string[],
    sectionFragments: [] as string[],
  };
  private line = "";
  private block = "";
  private separator = "";
  /** How much of the block is in a passage already. */
  private taken = 0;
  /** Where in the block the passage in hand would start, were all of it there. */
  private origin = 0;

  startBlock({ fragment, role }: Block, text: string, position: number): void {
    if (this.positions.length === 0) this.positions.push(position);
    if (this.line && (fragment || role === "heading" || this.line.length >= ENOUGH_CHARACTERS)) this.cut(position);
    if (fragment || role === "heading") {
      this.sections.sectionStarts.push(this.lines.length);
      this.sections.sectionTitles.push(fragment && text.slice(0, SECTION_TITLE_LENGTH).toWellFormed());
      this.sections.sectionFragments.push(fragment.toWellFormed());
    }
    if (this.line) this.line += this.separator;
    this.separator = role !== "heading" && ENDS_CLAUSE.test(text[text.length - 1]) ? " " : BLOCK_SEPARATOR;
    this.block = text;
    this.taken = 0;
    this.origin = -this.line.length | 0;
  }

  /** A token starts at `start` in the block, which is the loaded text. */
  reach(start: number, position: number): void {
    const length = start - this.origin;
    if (length >= ENOUGH_CHARACTERS) this.cutIfFit(start, length, position);
  }

  private cutIfFit(start: number, length: number, position: number): void {
    const afterSpace = start > 0 && characters[start - 1] === SPACE;
    const afterSentence = afterSpace
      ? start > 1 && endsSentence(characters[start - 2])
      : start > 0 && characters[start - 1] === IDEOGRAPHIC_STOP;
    if (!afterSentence && length < MOST_CHARACTERS + (afterSpace ? 0 : 40)) return;
    this.line += this.block.slice(this.taken, start);
    this.taken = this.origin = start;
    this.cut(position);
  }

  endBlock(): void {
    this.line += this.block.slice(this.taken);
  }

  private cut(nextPosition: number): void {
    // A long run of signs holds no word to cut at, and none to show.
    this.lines.push(
      this.line
        .slice(0, 3 * MOST_CHARACTERS)
        .replaceAll("\n", " ")
        .trim(),
    );
    this.positions.push(nextPosition);
    this.line = "";
  }

  finish(): Omit<Analysis, "terms" | "counts" | "occurrences"> {
    if (this.positions.length > 0) this.cut(0);
    return { text: this.lines.join("\n").toWellFormed(), passages: this.positions.slice(0, -1), ...this.sections };
  }
}
