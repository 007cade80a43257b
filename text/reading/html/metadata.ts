import type { Attributes } from "./attributes.js";
import type { Tag } from "./tags.js";

const MAX_VALUES = 20;
const MAX_META_NAMES = 1_000;
const FEED_TYPE = /^\s*application\/(?:(?:rss|atom|rdf)\+xml|feed\+json)/i;
const PROMPT_REFRESH_SECONDS = 5;

function keep(values: string[], value: string | undefined): void {
  if (value?.trim() && values.length < MAX_VALUES) values.push(value);
}

/** What a page says about itself, as it is spelled there. */
export class Metadata {
  title = "";
  base: string | undefined;
  language = "";
  readonly canonicals: string[] = [];
  readonly feeds: string[] = [];
  readonly robots = new Set<string>();
  readonly jsonLd: string[] = [];
  /** By lower-case `name`, `property`, `http-equiv` or `itemprop`. The first of each counts. */
  readonly meta = new Map<string, string>();

  /** Takes note of an element. `inHead` is true until the page's visible text starts. */
  note(tag: Tag, attributes: Attributes, inHead: boolean): void {
    if (tag.name === "meta") this.noteMeta(attributes);
    else if (tag.name === "link") this.noteLink(attributes, inHead);
    else if (tag.name === "base") this.base ??= attributes.href;
    else if (tag.name === "html" || tag.name === "body") {
      this.language ||= attributes.lang ?? attributes["xml:lang"] ?? "";
    }
  }

  noteValue(name: string, value: string): void {
    if (value.trim() && !this.meta.has(name) && this.meta.size < MAX_META_NAMES) this.meta.set(name, value);
  }

  private noteMeta(attributes: Attributes): void {
    const content = attributes.content ?? "";
    for (const key of ["name", "property", "http-equiv", "itemprop"] as const) {
      const name = attributes[key]?.trim().toLowerCase();
      if (name === "robots" || name === "freshet") this.robots.add(content);
      else if (name) this.noteValue(name, content);
    }
  }

  private noteLink(attributes: Attributes, inHead: boolean): void {
    const rel = attributes.rel ?? "";
    // One further down may have been planted in a comment.
    if (inHead && /(?:^|\s)canonical(?:\s|$)/i.test(rel)) keep(this.canonicals, attributes.href);
    if (/alternate|feed/i.test(rel) && FEED_TYPE.test(attributes.type ?? "")) {
      keep(this.feeds, attributes.href);
    }
  }

  first(...names: string[]): string {
    for (const name of names) {
      const value = this.meta.get(name);
      if (value) return value;
    }
    return "";
  }

  /** The address in a meta refresh that fires before a reader could read the page. */
  refreshTarget(): string | undefined {
    const refresh = this.first("refresh").trim();
    const lead = /^([\d.]+)[\s;,]+(?:url\s*=\s*)?/i.exec(refresh);
    if (!lead || Number(lead[1]) > PROMPT_REFRESH_SECONDS) return undefined;
    const target = refresh.slice(lead[0].length);
    return /^["']/.test(target) ? target.slice(1).split(target[0], 1)[0] : target;
  }
}
