import type { Block } from "../../../schemas/page.js";
import { MAX_ANCHOR_CHARACTERS, MAX_BLOCKS, MAX_TEXT_CHARACTERS } from "../limits.js";
import { tidy } from "../tidy.js";
import type { Attributes } from "./attributes.js";
import { Bookmarks } from "./bookmarks.js";
import { hidesOnlyBySize, hidesText, noteControlledIds, setsFontSize } from "./hidden.js";
import { type MarkupListener, walkMarkup } from "./markup.js";
import { Metadata } from "./metadata.js";
import { createRegion, type Region } from "./regions.js";
import type { Tag } from "./tags.js";

export interface Anchor {
  href: string;
  hasFragment: boolean;
  text: string;
  rel: string;
  hidden: boolean;
  region: Region;
  /** Where it starts in its block. */
  start: number;
  /** The whole text of that block. */
  block: string;
}

/** An open heading or `dt`. */
interface Label {
  depth: number;
  level: number;
  fragment: string;
}

/** Gathers the text of an open element, besides whatever else becomes of that text. */
interface Capture {
  depth: number;
  text: string;
  done(text: string): void;
}

/** From the innermost element that hides text, or gives it a size again. */
interface Hiding {
  depth: number;
  isHidden: boolean;
  /** Nothing inside can show it. */
  isFinal: boolean;
  outer?: Hiding;
}

const PERMALINK_MARK = /^(?:[\s\u200b¶#§⚓🔗\ue000-\uf8ff]\ufe0f?){1,200}$/u;
const MAX_LABEL_CHARACTERS = 1_000;
const MIN_PROSE_CHARACTERS = 50;
/** A Chinese, Japanese or Korean character says about as much as three letters. */
const DENSE_SCRIPT = /[\u2e80-\ud7ff]{3}/;
const WORD_END = /\p{L}{3}$/u;

/** A page's blocks, links and metadata, collected in one pass. A depth of 0 means that no such element is open. */
export class Outline implements MarkupListener {
  readonly metadata = new Metadata();
  readonly regions = [createRegion()];
  readonly blocks: Block[] = [];
  /** The region of each block. */
  readonly blockRegions: Region[] = [];
  readonly anchors: Anchor[] = [];
  readonly times: { value: string; names: string; region: Region }[] = [];
  hiddenCharacters = 0;

  private region = this.regions[0];
  private depth = 0;
  private silentDepth = 0;
  private hiding: Hiding = { depth: 0, isHidden: false, isFinal: false };
  private noscriptDepth = 0;
  private anchorDepth = 0;
  private anchor: Anchor | undefined;
  private anchorsInEarlierBlocks = 0;
  private justLeftAnchor = false;
  private label: Label | undefined;
  private capture: Capture | undefined;
  private pending = "";
  private pendingLinkText = 0;
  /** A space is due before the next text. */
  private isSeparated = false;
  private characters = 0;
  /** The id that leads to the next text on the page. */
  private nextFragment = "";
  private nextFragmentIsSection = false;
  private readonly bookmarks = new Bookmarks();
  private readonly controlledIds = new Set<string>();

  constructor(html: string) {
    walkMarkup(html, this);
    this.endBlock();
  }

  open(tag: Tag, attributes: Attributes): void {
    this.depth++;
    if (this.silentDepth) return;
    if (tag.isSilent) {
      this.openSilent(tag, attributes);
      return;
    }
    if (tag.isBlock) {
      this.endBlock();
      this.region = createRegion(this.region, tag, attributes);
      this.regions.push(this.region);
    }
    if (tag.isBlock || tag.isSpaced) this.separate();
    this.readAttributes(tag, attributes);
    if (tag.headingLevel || tag.name === "dt") {
      this.label = { depth: this.depth, level: tag.headingLevel, fragment: attributes.id ?? "" };
    } else if (tag.name === "dfn" && !this.label && !this.hiding.isHidden) {
      const fragment = this.nextFragment;
      this.startCapture((term) => this.addBlock({ text: tidy(term), role: "definition", level: 0, fragment }));
    } else if (tag.name === "noscript") this.noscriptDepth ||= this.depth;
    // After a word it is a footnote's mark, and after less a part of it, as in m² and 1st.
    else if (tag.name === "sup" && WORD_END.test(this.pending.slice(-3))) this.separate();
  }

  close(tag: Tag): void {
    const depth = this.depth--;
    if (this.capture?.depth === depth) {
      this.capture.done(this.capture.text);
      this.capture = undefined;
    }
    if (this.silentDepth) {
      if (this.silentDepth === depth) this.silentDepth = 0;
      return;
    }
    this.bookmarks.close(depth, this.pending);
    if (tag.isBlock) {
      this.endBlock();
      this.region = this.region.parent ?? this.region;
      this.nextFragmentIsSection = false;
    }
    if (tag.isBlock || tag.isSpaced) this.separate();
    if (this.label?.depth === depth) this.label = undefined;
    if (this.hiding.depth === depth) this.hiding = this.hiding.outer ?? this.hiding;
    if (this.noscriptDepth === depth) this.noscriptDepth = 0;
    if (this.anchorDepth === depth) {
      this.anchor = undefined;
      this.anchorDepth = 0;
      this.justLeftAnchor = true;
    }
  }

  text(text: string): void {
    if (this.capture && this.capture.depth >= this.silentDepth) this.capture.text += text;
    if (this.silentDepth) return;
    this.justLeftAnchor = false;
    this.bookmarks.text();
    if (this.hiding.isHidden) {
      this.hiddenCharacters += tidy(text).length;
    } else if (this.anchor?.hasFragment && !this.anchor.text && PERMALINK_MARK.test(text)) {
      if (this.label && this.anchor.href[0] === "#") this.label.fragment ||= this.anchor.href.slice(1);
    } else {
      if (this.label) this.label.fragment ||= this.nextFragment;
      this.nextFragment = "";
      this.nextFragmentIsSection = false;
      this.pending = this.isSeparated && this.pending ? `${this.pending} ${text}` : this.pending + text;
      this.isSeparated = false;
      if (this.anchor) this.pendingLinkText += text.trim().length;
      this.addAnchorText(text);
    }
  }

  space(): void {
    if (this.capture && this.capture.depth >= this.silentDepth) this.capture.text += " ";
    if (this.silentDepth) return;
    this.justLeftAnchor = false;
    this.separate();
  }

  private separate(): void {
    this.isSeparated = true;
    if (this.anchor?.text) this.addAnchorText(" ");
  }

  private addAnchorText(text: string): void {
    if (this.anchor && this.anchor.text.length < 8 * MAX_ANCHOR_CHARACTERS) this.anchor.text += text;
  }

  private startCapture(done: Capture["done"]): void {
    this.capture ??= { depth: this.depth, text: "", done };
  }

  private openSilent({ name }: Tag, attributes: Attributes): void {
    this.silentDepth = this.depth;
    this.separate();
    const { metadata } = this;
    if (name === "title") this.startCapture((text) => (metadata.title ||= text.trim()));
    else if (name === "iframe") this.addAnchor(attributes.src, attributes, attributes.title);
    else if (name === "script" && attributes.type?.includes("ld+json")) {
      this.startCapture((text) => metadata.jsonLd.push(text));
    }
  }

  private noteHiding(name: string, attributes: Attributes): void {
    const hides = hidesText(name, attributes, this.controlledIds);
    if (!hides && !(this.hiding.isHidden && setsFontSize(attributes))) return;
    const isFinal = hides && !hidesOnlyBySize(attributes);
    this.hiding = { depth: this.depth, isHidden: hides, isFinal, outer: this.hiding };
  }

  private readAttributes(tag: Tag, attributes: Attributes): void {
    const { name } = tag;
    // A refresh inside `noscript` sends browsers without scripts to an apology, not to the page's new home.
    if (!(this.noscriptDepth && attributes["http-equiv"] !== undefined))
      this.metadata.note(tag, attributes, !this.characters);
    if (!this.hiding.isFinal) this.noteHiding(name, attributes);
    noteControlledIds(attributes, this.controlledIds);

    const id = attributes.id ?? (name === "a" ? attributes.name : undefined);
    if (id && this.label) this.label.fragment ||= id;
    else if (
      id &&
      name !== "body" &&
      name !== "html" &&
      (tag.isBlock || name === "dfn" || !this.nextFragmentIsSection)
    ) {
      this.nextFragment = id;
      this.nextFragmentIsSection = tag.isBlock;
    }

    // In a listing they number the lines.
    const mayBeBookmark = name === "span" || (name === "a" && attributes.href === undefined);
    if (id && mayBeBookmark && !this.hiding.isHidden && this.region.name !== "pre") this.bookmarks.open(this.depth);

    if (name === "a") this.openAnchor(attributes);
    else if (name === "img") this.addAnchorText(`${attributes.alt ?? ""} `);
    else if (name === "area") this.addAnchor(attributes.href, attributes, attributes.alt);
    else if (name === "frame") this.addAnchor(attributes.src, attributes, attributes.title);
    else if (name === "time" || attributes.itemprop?.includes("datePublished")) this.openTime(attributes);
  }

  private openAnchor(attributes: Attributes): void {
    const anchor = this.addAnchor(attributes.href, attributes);
    if (!anchor) return;
    // Links side by side are a menu's items, which a style sheet sets apart.
    if (this.justLeftAnchor) this.separate();
    if (anchor.href[0] === "#" && anchor.href.length > 1) this.controlledIds.add(anchor.href.slice(1));
    this.anchor = anchor;
    this.anchorDepth = this.depth;
  }

  private addAnchor(href: string | undefined, attributes: Attributes, text = ""): Anchor | undefined {
    if (href === undefined) return undefined;
    const rel = attributes.rel ?? "";
    const anchor = {
      href: href.trim(),
      hasFragment: href.includes("#"),
      text,
      rel,
      hidden: this.hiding.isHidden,
      region: this.region,
      start: this.pending.length,
      block: "",
    };
    this.anchors.push(anchor);
    return anchor;
  }

  private openTime(attributes: Attributes): void {
    const { region } = this;
    const names = `${attributes.itemprop} ${attributes.class} ${attributes.pubdate !== undefined && "pubdate"}`;
    const value = attributes.datetime ?? attributes.content;
    // The words before a date often say what it is the date of. A short block is cheap to slice.
    const lead = this.pending.length < 200 ? this.pending.slice(-24) : "";
    const done = (text: string) => this.times.push({ value: value ?? text, names: `${names} ${lead}`, region });
    if (value === undefined) this.startCapture(done);
    else done(value);
  }

  private endBlock(): void {
    while (this.anchorsInEarlierBlocks < this.anchors.length)
      this.anchors[this.anchorsInEarlierBlocks++].block = this.pending;
    const bookmarks = this.bookmarks.endBlock(this.pending);
    if (!this.pending) return;
    const text = tidy(this.pending, MAX_TEXT_CHARACTERS - this.characters);
    const { region, label } = this;
    const linkText = Math.min(this.pendingLinkText, text.length);
    this.pending = "";
    this.pendingLinkText = 0;
    region.text += text.length;
    region.linkText += linkText;
    const prose = (text.length - linkText) * (DENSE_SCRIPT.test(text) ? 3 : 1);
    if (prose >= MIN_PROSE_CHARACTERS) region.ownProse += prose;
    if (label && text.length <= MAX_LABEL_CHARACTERS) {
      this.addBlock({
        text,
        role: label.level ? "heading" : "definition",
        level: label.level,
        fragment: label.fragment,
        bookmarks,
      });
    } else
      this.addBlock({ text, role: this.noscriptDepth ? "boilerplate" : "body", level: 0, fragment: "", bookmarks });
  }

  private addBlock(block: Block): void {
    const fits = this.blocks.length < MAX_BLOCKS && this.characters + block.text.length <= MAX_TEXT_CHARACTERS;
    if (!block.text || !fits) return;
    if (block.fragment) block.fragment = block.fragment.length > MAX_LABEL_CHARACTERS ? "" : tidy(block.fragment);
    this.characters += block.text.length;
    this.blocks.push(block);
    this.blockRegions.push(this.region);
  }
}
