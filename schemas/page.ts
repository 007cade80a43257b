/** A run of text with one role: a paragraph, a heading, a table cell. White space is collapsed. */
export interface Block {
  text: string;
  /** A definition is a term being defined, such as `dt`. Boilerplate is menus, footers and the like. */
  role: "body" | "heading" | "definition" | "boilerplate";
  /** 1 to 6 for a heading, otherwise 0. */
  level: number;
  /** The fragment that leads a browser to this heading or definition, or "". */
  fragment: string;
  /** Where in the text its author left a bookmark for links to lead to. -1 is between this block and the one before. */
  bookmarks?: number[];
}

export interface Link {
  /** In normal form, http or https only. */
  url: string;
  text: string;
  /** `nofollow`, `ugc` or `sponsored`. */
  nofollow: boolean;
  inMenu: boolean;
  /** It repeats a link whose own text says nothing, with the words around that link as its text. */
  isContext: boolean;
}

/** A document of any format, as the readers in text/reading give it. Unknown values are "" or 0. */
export interface ReadPage {
  fileType: string;
  title: string;
  description: string;
  blocks: Block[];
  links: Link[];
  /** ISO 639-1 in lower case. */
  language: string;
  /** The ISO 3166-1 region that the page declares, in upper case. */
  region: string;
  publishedAt: number;
  canonical: string;
  /** Where a prompt meta refresh leads. */
  refreshTo: string;
  /** The content of each robots meta tag that speaks to Freshet. */
  robotsMeta: string[];
  feeds: string[];
  /** Characters of text that styling hides from a reader. They are in no block. */
  hiddenCharacters: number;
}
