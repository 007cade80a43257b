import { setOf } from "../tidy.js";
import { NameTable } from "./names.js";

/** What reading needs to know about one kind of element, found with a single look-up. */
export interface Tag {
  id: number;
  name: string;
  isVoid: boolean;
  /** Starts a new block of text. */
  isBlock: boolean;
  /** Keeps the words on either side apart, within one block. */
  isSpaced: boolean;
  /** Its content is not text that a reader sees. */
  isSilent: boolean;
  /** An ampersand in its content starts no entity. */
  isRaw: boolean;
  headingLevel: number;
  /** Opening this ends the innermost of `ends`, unless one of `endsWithin` was opened inside that. */
  ends: Tag[];
  endsWithin: Tag[];
}

const HEADINGS = "h1 h2 h3 h4 h5 h6";
const ENDS_PARAGRAPH = `address article aside blockquote center details dialog div dl fieldset figcaption figure footer
  form header hgroup hr main menu nav ol p pre section summary table ul`;
const VOID = setOf("area base basefont br col embed frame hr img input link meta param source track wbr");
const BLOCK =
  setOf(`${ENDS_PARAGRAPH} ${HEADINGS} body caption dd dt legend li noframes noscript search select tbody td tfoot
  th thead tr xmp`);
const SPACED = setOf("br button img input label option q textarea");
const SILENT = setOf("annotation audio canvas datalist iframe rp rt script style svg template textarea title video");
const RAW = setOf("script style xmp");
const INLINE = setOf(`a abbr b cite code dfn em font head html i kbd mark object s samp small span strong sub
  sup time tt u var`);

const createTag = (name: string, id: number): Tag => ({
  id,
  name,
  isVoid: VOID.has(name),
  isBlock: BLOCK.has(name),
  // A custom element is nearly always styled as a box of its own.
  isSpaced: SPACED.has(name) || name.includes("-"),
  isSilent: SILENT.has(name),
  isRaw: RAW.has(name),
  headingLevel: /^h[1-6]$/.test(name) ? Number(name[1]) : 0,
  ends: [],
  endsWithin: [],
});

const KNOWN = new Map(
  [...new Set([...VOID, ...BLOCK, ...SPACED, ...SILENT, ...INLINE])].map((name, id) => [name, createTag(name, id)]),
);

const tagsNamed = (names: string): Tag[] => [...setOf(names)].flatMap((name) => KNOWN.get(name) ?? []);

// The end tags that HTML lets authors leave out: opening these, ends those, unless within these.
for (const [opening, ends, within] of [
  [ENDS_PARAGRAPH, "p", "button table"],
  [HEADINGS, HEADINGS, "table"],
  ["li", "li", "ul ol menu table"],
  ["dt dd", "dt dd", "dl table"],
  ["td th", "td th", "table"],
  ["tr", "tr", "table"],
  ["tbody thead tfoot", "tbody thead tfoot", "table"],
  ["option", "option", ""],
  ["rt rp", "rt rp", ""],
  ["a", "a", "table"],
  ["body", "head", ""],
]) {
  for (const tag of tagsNamed(opening)) Object.assign(tag, { ends: tagsNamed(ends), endsWithin: tagsNamed(within) });
}

const MAX_UNKNOWN_TAGS = 1_000;

export const knownTags = new NameTable(KNOWN);

/** `unknown` collects the tags that a single page makes up. */
export function unknownTag(name: string, unknown: Map<string, Tag>): Tag {
  const seen = unknown.get(name);
  if (seen) return seen;
  if (unknown.size >= MAX_UNKNOWN_TAGS) return KNOWN.get("span") as Tag;
  const tag = createTag(name, KNOWN.size + unknown.size);
  unknown.set(name, tag);
  return tag;
}
