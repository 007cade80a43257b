import { NameTable } from "./names.js";

// biome-ignore format: a list of words
const NAMES = [
  "alt", "aria-controls", "aria-labelledby", "class", "content", "data-bs-target", "data-target", "data-w-id", "datetime", "hidden",
  "href", "http-equiv", "id", "itemprop", "lang", "name", "onclick", "property", "pubdate", "rel", "role", "src",
  "style", "title", "type", "x-show", "xml:lang",
] as const;

export type AttributeName = (typeof NAMES)[number];

/** The attributes that reading has a use for. Any other is skipped, and its value is never copied. */
export type Attributes = Record<AttributeName, string | undefined>;

export const attributeNames = new NameTable(NAMES.map((name) => [name, name] as const));

const BLANK = Object.fromEntries(NAMES.map((name) => [name, undefined])) as Attributes;

export const blankAttributes = (): Attributes => ({ ...BLANK });
