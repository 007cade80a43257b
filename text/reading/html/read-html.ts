import type { Draft } from "../draft.js";
import { Unreadable } from "../limits.js";
import { LinkList } from "../links.js";
import { tidy } from "../tidy.js";
import { contextOf } from "./link-context.js";
import { markBoilerplate } from "./main-text.js";
import { type Anchor, Outline } from "./outline.js";
import { publishedAtOf, statementsOf } from "./published.js";

const UNENDORSED = /(?:^|[\s,])(?:nofollow|ugc|sponsored)(?:[\s,]|$)/i;

export function readHtml(html: string, url: string): Draft {
  const outline = new Outline(html);
  const { metadata, blocks } = outline;
  const statements = statementsOf(outline);
  markBoilerplate(outline.regions, statements);
  blocks.forEach((block, at) => {
    const { boilerplate, isFrame, linkText } = outline.blockRegions[at];
    // The top heading names the page, wherever the template puts it.
    if ((boilerplate || isFrame) && !(block.level === 1 && !linkText)) {
      blocks[at] = { text: block.text, role: "boilerplate", level: 0, fragment: "" };
    }
  });

  const list = new LinkList(url, metadata.base);
  const resolveAll = (hrefs: string[]) => [...new Set(hrefs.flatMap((href) => list.resolve(href.trim()) ?? []))];
  const canonicals = resolveAll(metadata.canonicals);
  const refreshTarget = metadata.refreshTarget();
  const refreshTo = refreshTarget ? list.resolve(refreshTarget) : undefined;
  const endorsed: Anchor[] = [];
  for (const anchor of outline.anchors) {
    const { href, text, rel, hidden, region } = anchor;
    const [nofollow, inMenu] = [rel !== "" && UNENDORSED.test(rel), hidden || region.boilerplate];
    list.add(href, hidden ? "" : text, nofollow, inMenu);
    if (!nofollow && !inMenu) endorsed.push(anchor);
  }
  // Last, so that they take no real link's room.
  for (const { href, text, block, start } of endorsed) {
    const context = contextOf(text, block, start);
    if (context) list.add(href, context, false, false, true);
  }

  return {
    title: tidy(metadata.title) || metadata.first("og:title", "twitter:title"),
    description: metadata.first("description", "og:description", "twitter:description"),
    blocks,
    links: list.links,
    locales: [
      metadata.language,
      ...["content-language", "dc.language", "language", "og:locale"].map((name) => metadata.first(name)),
    ],
    place: metadata.first("geo.region", "geo.country"),
    publishedAt: publishedAtOf(outline, statements),
    // A page that names two different originals names none.
    canonical: canonicals.length === 1 ? canonicals[0] : "",
    refreshTo: refreshTo === url ? "" : refreshTo,
    robotsMeta: [...metadata.robots].map((content) => tidy(content)),
    feeds: resolveAll(metadata.feeds),
    hiddenCharacters: outline.hiddenCharacters,
  };
}

/** The words of a piece of HTML, such as a feed's title or summary, on one line. Empty past the limits on markup. */
export function plainTextOf(html: string): string {
  if (!/[<&]/.test(html)) return tidy(html);
  try {
    // A defined term is repeated in a block of its own, which running text must not show twice.
    const { blocks } = new Outline(html.replace(/(?<=<\/?)dfn/gi, "span"));
    return blocks.map((block) => block.text).join(" ");
  } catch (error) {
    if (error instanceof Unreadable) return "";
    throw error;
  }
}
