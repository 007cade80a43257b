import { decodeHTML, decodeHTMLAttribute } from "entities/decode";
import { Tokenizer, type TokenizerCallbacks } from "htmlparser2";
import { MAX_DEPTH, MAX_ELEMENTS, Unreadable } from "../limits.js";
import { type AttributeName, type Attributes, attributeNames, blankAttributes } from "./attributes.js";
import { CodeUnits } from "./code-units.js";
import { knownTags, type Tag, unknownTag } from "./tags.js";

/** Every `open` is matched by one `close`, innermost first, however broken the markup is. */
export interface MarkupListener {
  /** `attributes` is used again for the next element. */
  open(tag: Tag, attributes: Attributes): void;
  close(tag: Tag): void;
  /** Never blank. */
  text(text: string): void;
  space(): void;
}

const SPACE = 32;
const TILDE = 126;
const BLANK = /^\s*$/;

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
  private tag: Tag | undefined;
  private readonly attributes = blankAttributes();
  private readonly given: AttributeName[] = [];
  private attributeName: AttributeName | undefined;
  private attributeValue = "";
  private nextAmpersand = -1;

  constructor(
    private readonly html: string,
    private readonly units: CodeUnits,
    private readonly listener: MarkupListener,
  ) {}

  private holdsAmpersand(start: number, end: number): boolean {
    if (this.nextAmpersand < start) {
      const found = this.html.indexOf("&", start);
      this.nextAmpersand = found < 0 ? this.html.length : found;
    }
    return this.nextAmpersand < end;
  }

  private tagAt(start: number, end: number): Tag {
    const known = knownTags.find(this.units, start, end);
    return known ?? unknownTag(this.html.slice(start, end).toLowerCase(), this.unknownTags);
  }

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
    const tag = this.tag as Tag;
    const ended = this.innermost(tag.ends);
    if (ended >= 0 && ended > this.innermost(tag.endsWithin)) this.closeFrom(ended);
    if (++this.elements > MAX_ELEMENTS) throw new Unreadable(`The page has more than ${MAX_ELEMENTS} elements.`);
    if (this.stack.length >= MAX_DEPTH) throw new Unreadable(`The markup is nested more than ${MAX_DEPTH} deep.`);
    this.listener.open(tag, this.attributes);
    if (tag.isVoid || selfClosing) {
      this.listener.close(tag);
      return;
    }
    this.depths[tag.id] ??= [];
    this.depths[tag.id].push(this.stack.push(tag) - 1);
  }

  onopentagname(start: number, end: number): void {
    this.tag = this.tagAt(start, end);
    while (this.given.length > 0) this.attributes[this.given.pop() as AttributeName] = undefined;
  }
  onopentagend(): void {
    this.open(false);
  }
  onselfclosingtag(): void {
    this.open(true);
  }
  onclosetag(start: number, end: number): void {
    const tag = this.tagAt(start, end);
    const depth = tag.headingLevel ? this.innermost(tag.ends) : this.depthOf(tag);
    if (depth >= 0) this.closeFrom(depth);
    else if (tag.name === "p" || tag.name === "br") this.listener.space();
  }
  onattribname(start: number, end: number): void {
    this.attributeName = attributeNames.find(this.units, start, end);
    this.attributeValue = "";
  }
  onattribdata(start: number, end: number): void {
    if (this.attributeName === undefined) return;
    const value = this.html.slice(start, end);
    this.attributeValue = this.holdsAmpersand(start, end) ? decodeHTMLAttribute(value) : value;
  }
  onattribend(): void {
    const name = this.attributeName;
    if (name === undefined || this.given.includes(name)) return;
    this.attributes[name] = this.attributeValue;
    this.given.push(name);
  }
  ontext(start: number, end: number): void {
    const { html, units, listener } = this;
    // The tokenizer gives a start of -1 for the rest of a tag that the page's end cuts short.
    if (start < 0) return;
    let first = start;
    while (first < end && units.charCodeAt(first) <= SPACE) first++;
    if (first > start) listener.space();
    if (first === end) return;
    const spelled = html.slice(first, end);
    const text = this.holdsAmpersand(first, end) && !this.stack.at(-1)?.isRaw ? decodeHTML(spelled) : spelled;
    const code = text === spelled ? units.charCodeAt(first) : text.charCodeAt(0);
    if ((code <= SPACE || code > TILDE) && BLANK.test(text)) listener.space();
    else listener.text(text);
  }
  onend(): void {
    this.closeFrom(0);
  }
  onattribentity(): void {}
  ontextentity(): void {}
  oncdata(): void {}
  oncomment(): void {}
  ondeclaration(): void {}
  onprocessinginstruction(): void {}
}

/** Reports the elements and text of a page in order, in linear time and without building a tree. */
export function walkMarkup(html: string, listener: MarkupListener): void {
  const units = new CodeUnits(html);
  // Left to decode entities, the tokenizer cannot skip ahead through text and values.
  const tokenizer = new Tokenizer({ decodeEntities: false }, new Nesting(html, units, listener));
  tokenizer.write(units as unknown as string);
  tokenizer.end();
}
