import type { Hit } from "../engine/types.js";
import { html } from "../pages/html.js";

/** Atom needs a date on every entry, and one that moved would bring the entry back in a reader. */
const UNDATED = new Date(0).toISOString();
// biome-ignore lint/suspicious/noControlCharactersInRegex: XML cannot hold these, even escaped
const NOT_XML = /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g;

export interface Search {
  title: string;
  author: string;
  /** Of this feed, and of the same search as a page. */
  self: string;
  page: string;
}

const entryOf = ({ url, title, snippet, published_at }: Hit) => html`
  <entry>
    <id>${url}</id>
    <title>${title || url}</title>
    <link href="${url}"/>${published_at && html`<published>${published_at}</published>`}
    <updated>${published_at ?? UNDATED}</updated>
    <summary type="html">${snippet}</summary>
  </entry>`;

export function atomOf({ title, author, self, page }: Search, hits: Hit[]): string {
  const updated =
    hits
      .map(({ published_at }) => published_at ?? UNDATED)
      .sort()
      .at(-1) ?? UNDATED;
  const feed = html`<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>${self}</id>
  <title>${title}</title>
  <author><name>${author}</name></author>
  <link rel="self" href="${self}"/>
  <link rel="alternate" type="text/html" href="${page}"/>
  <updated>${updated}</updated>${hits.map(entryOf)}
</feed>
`;
  return String(feed).replace(NOT_XML, "");
}
