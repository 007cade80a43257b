import { Tokenizer, type TokenizerCallbacks } from "htmlparser2";
import { MAX_DEPTH, MAX_ELEMENTS, Unreadable } from "../limits.js";
import { type Tag, tagNamed } from "./tags.js";

export type Attributes = ReadonlyMap<string, string>;

/** Every `open` is matched by one `close`, innermost first, however broken the markup is. */
export interface MarkupListener {
  open(tag: Tag, attributes: Attributes): void;
  close(tag: Tag): void;
  text(text: string): void;
}

const NO_ATTRIBUTES: Attributes = new Map();

/**
 * Turns htmlparser2's tokens into nested elements. Its own Parser does this too, but spends time in proportion to
 * the depth on every tag, which a hostile page makes quadratic.
 */
class Nesting implements TokenizerCallbacks {
  private readonly stack: Tag[] = [];
  /** For each tag, the depths at which it is open, so that an end tag never searches the stack. */
  private readonly depths: number[][] = [];
  private readonly unknownTags = new Map<string, Tag>();
  private elements = 0;
  private name = "";
  private attributes: Map<string, string> | undefined;
  private attributeName = "";
  private attributeValue = "";

  constructor(
    private readonly html: string,
    private readonly listener: MarkupListener,
  ) {}

  private depthOf(tag: Tag): number {
    const depths = this.depths[tag.id];
    return depths?.length ? depths[depths.length - 1] : -1;
  }

  private innermost(tags: readonly Tag[]): number {
    let depth = -1;
    for (const tag of tags) depth = Math.max(depth, this.depthOf(tag));
    return depth;
  }

  private closeFrom(depth: number): void {
    while (this.stack.length > depth) {
      const tag = this.stack.pop() as Tag;
      this.depths[tag.id].pop();
      this.listener.close(tag);
    }
  }

  private open(selfClosing: boolean): void {
    const tag = tagNamed(this.name, this.unknownTags);
    const ended = this.innermost(tag.ends);
    if (ended >= 0 && ended > this.innermost(tag.endsWithin)) this.closeFrom(ended);
    if (++this.elements > MAX_ELEMENTS) throw new Unreadable(`The page has more than ${MAX_ELEMENTS} elements.`);
    if (this.stack.length >= MAX_DEPTH) throw new Unreadable(`The markup is nested more than ${MAX_DEPTH} deep.`);
    this.listener.open(tag, this.attributes ?? NO_ATTRIBUTES);
    if (tag.isVoid || selfClosing) {
      this.listener.close(tag);
      return;
    }
    this.depths[tag.id] ??= [];
    this.depths[tag.id].push(this.stack.push(tag) - 1);
  }

  onopentagname(start: number, end: number): void {
    this.name = this.html.slice(start, end);
    this.attributes = undefined;
  }
  onopentagend(): void {
    this.open(false);
  }
  onselfclosingtag(): void {
    this.open(true);
  }
  onclosetag(start: number, end: number): void {
    const tag = tagNamed(this.html.slice(start, end), this.unknownTags);
    const depth = tag.headingLevel ? this.innermost(tag.ends) : this.depthOf(tag);
    if (depth >= 0) this.closeFrom(depth);
    else if (tag.name === "p" || tag.name === "br") this.listener.text(" ");
  }
  onattribname(start: number, end: number): void {
    this.attributeName = this.html.slice(start, end).toLowerCase();
    this.attributeValue = "";
  }
  onattribdata(start: number, end: number): void {
    this.attributeValue += this.html.slice(start, end);
  }
  onattribentity(codePoint: number): void {
    this.attributeValue += String.fromCodePoint(codePoint);
  }
  onattribend(): void {
    this.attributes ??= new Map();
    if (!this.attributes.has(this.attributeName)) this.attributes.set(this.attributeName, this.attributeValue);
  }
  ontext(start: number, end: number): void {
    this.listener.text(this.html.slice(start, end));
  }
  ontextentity(codePoint: number): void {
    this.listener.text(String.fromCodePoint(codePoint));
  }
  onend(): void {
    this.closeFrom(0);
  }
  oncdata(): void {}
  oncomment(): void {}
  ondeclaration(): void {}
  onprocessinginstruction(): void {}
}

/** Reports the elements and text of a page in order, in linear time and without building a tree. */
export function walkMarkup(html: string, listener: MarkupListener): void {
  const tokenizer = new Tokenizer({}, new Nesting(html, listener));
  tokenizer.write(html);
  tokenizer.end();
}
