import type { ReadPage } from "../../schemas/page.js";
import type { PageFetched } from "../../schemas/records/crawl.js";
import { CONTEXT_MARK, LINK_IN_MENU, LINK_NOFOLLOW, NO_TRAITS, type PageLinks } from "../../schemas/records/graph.js";
import { NO_ANALYSIS, type PageTokens } from "../../schemas/records/tokens.js";
import { checksumOf } from "../../web/stored-body.js";

const GIST_CHARACTERS = 4000;

export const removedTokens = ({ task }: PageFetched): PageTokens => ({
  url: task.url,
  version: task.leasedAt,
  removed: true,
  title: "",
  language: "",
  country: "",
  publishedAt: 0,
  fileType: "",
  fetchMs: 0,
  restricted: false,
  ...NO_ANALYSIS,
});

/** The row of a URL that is no page in the index. */
export const unindexedLinks = ({ task, restricted }: PageFetched, links: ReadPage["links"] = []): PageLinks => ({
  url: task.url,
  version: task.leasedAt,
  indexed: false,
  restricted,
  depth: task.depth,
  redirectTo: "",
  canonical: "",
  targets: links.map(({ url }) => url),
  anchors: links.map(({ text, isContext }) => (isContext ? CONTEXT_MARK + text : text)),
  flags: links.map(({ nofollow, inMenu }) => (nofollow ? LINK_NOFOLLOW : 0) | (inMenu ? LINK_IN_MENU : 0)),
  ...NO_TRAITS,
});

/** Equal for pages that differ only in their numbers. */
export function gistOf({ title, blocks }: ReadPage): string {
  let text = title;
  for (const block of blocks) {
    if (text.length > GIST_CHARACTERS) return "";
    if (block.role !== "boilerplate") text += ` ${block.text}`;
  }
  return checksumOf(text.replace(/\b\d+\b|[\s.,:/-]/g, "")).slice(0, 16);
}
