import { tidy } from "../tidy.js";

const MOST_IN_BLOCK = 8;
/** Finding a bookmark's place costs as much as the text before it. */
const FARTHEST_IN_BLOCK = 4_000;

/** Finds the elements that only mark a place in the text: `a` with a name or an id, and such a `span`, with no content. */
export class Bookmarks {
  private places: number[] = [];
  /** Of the element that is a bookmark if it ends before any text. */
  private depth = 0;

  open(depth: number): void {
    this.depth = depth;
  }

  text(): void {
    this.depth = 0;
  }

  close(depth: number, textBefore: string): void {
    if (depth !== this.depth) return;
    this.depth = 0;
    if (textBefore.length > FARTHEST_IN_BLOCK || this.places.length === MOST_IN_BLOCK) return;
    this.places.push(tidy(textBefore).length);
  }

  /** Gives the block's bookmarks. One with no text leaves them to the next. */
  endBlock(text: string): number[] | undefined {
    if (this.places.length === 0) return undefined;
    const own = [...new Set(this.places)];
    this.places = text ? [] : [-1];
    return own;
  }
}
