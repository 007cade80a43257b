import { setOf } from "../tidy.js";
import type { Attributes } from "./attributes.js";
import type { Tag } from "./tags.js";

/**
 * What markup says that a region is for. Furniture is around the content on any page; an extra, such as a caption or
 * a byline, is part of a manual but not of a news story. A suspect has a name that furniture and content both use.
 */
export type Purpose = "main" | "story" | "content" | "furniture" | "suspect" | "extra" | "unknown";

/** A block-level element. Counts are of characters; they take in the region's descendants once the page is read. */
export interface Region {
  parent: Region | undefined;
  name: string;
  purpose: Purpose;
  /** Inside `main`, `article` or `section`. */
  inContent: boolean;
  text: number;
  linkText: number;
  /** Text in sentences rather than in labels or links. */
  prose: number;
  /** The prose that is in no descendant. */
  ownProse: number;
  /** It is or holds an `h1`. */
  holdsTitle: boolean;
  holdsMain: boolean;
  boilerplate: boolean;
  /** It only wraps the content, so that labels which lie loose in it, such as "Skip to content", are no part of that. */
  isFrame: boolean;
}

const FURNITURE_TAGS = setOf("nav footer dialog select search");
const FURNITURE_ROLES = setOf("navigation banner contentinfo complementary search dialog alertdialog menu menubar");
const CONTENT_TAGS = setOf("main article section");
/** These take their ids from their own words, so an id such as "comments" says nothing of their purpose. */
const NAMED_BY_CONTENT = setOf("section dt dd dl li p pre tr");

const FURNITURE_NAME =
  /(?<![a-z])(?:nav|ads?|skip|pager)(?![a-z])|nav(?:bar|igation|header|list)|(?:top|sub|main|site)nav|footer|sidebar|breadcrumb|masthead|advert|pagination|popup|modal|site-header|page-header-bar/;
const SUSPECT_NAME =
  /(?<![a-z])(?:share|social|banner)(?![a-z])|menu|cookie|consent|sponsor|newsletter|subscri(?:be|ption)|sign-?up|sharing/;
const EXTRA_NAME =
  /comment|related|recommend|promo|popular|trending|byline|author|caption|credit|teaser|gallery|disclaimer|copyright|toolbar|(?<![a-z])(?:tags|meta|bio|date|time|timestamp|more|cta|rail|tools|print)(?![a-z])/;
/** Class names that describe a state or a topic, not the element: "has-sidebar", "tag-cookies". */
const DESCRIPTIVE_NAME = /(?:^|\s)(?:has|with|no|is|tag|category)-\S*/g;

/** A class that names the content outweighs the others on its element. */
const CONTENT_NAME =
  /(?:^|\s)(?:(?:article|story|post|entry|main|page)[-_]{0,2}(?:body|content|text)|(?:read|show)-?more(?:-content)?)(?:\s|$)/;

/** These name the text itself, and not the column that it stands in. */
const STORY_NAME = /(?:^|\s)(?:entry|post)[-_]{0,2}(?:body|content)(?:\s|$)/;

const NAMES: [RegExp, Purpose][] = [
  [STORY_NAME, "content"],
  [CONTENT_NAME, "unknown"],
  [FURNITURE_NAME, "furniture"],
  [SUSPECT_NAME, "suspect"],
  [EXTRA_NAME, "extra"],
];

const purposes = new Map<string, Purpose>();

function purposeOfName(spelling: string): Purpose {
  let purpose = purposes.get(spelling);
  if (purpose) return purpose;
  const name = spelling
    .slice(0, 300)
    .replace(/(?<=[a-z])(?=[A-Z])/g, "-")
    .toLowerCase()
    .replace(DESCRIPTIVE_NAME, " ");
  purpose = NAMES.find(([pattern]) => pattern.test(name))?.[1] ?? "unknown";
  if (purposes.size >= 5_000) purposes.clear();
  // The key is copied, since a slice would keep its whole page in memory.
  if (spelling.length <= 300) purposes.set(Buffer.from(spelling).toString(), purpose);
  return purpose;
}

function purposeOf({ name, headingLevel }: Tag, attributes: Attributes, inContent: boolean): Purpose {
  const role = attributes.role;
  if (name === "main" || role === "main") return "main";
  if (attributes.itemprop?.includes("articleBody")) return "story";
  if (FURNITURE_TAGS.has(name) || (role && FURNITURE_ROLES.has(role))) return "furniture";
  if (name === "header" || name === "aside") return inContent ? "extra" : "furniture";
  if (name === "figcaption" || name === "form") return "extra";
  // The classes of a heading tell how it is styled, as in "anchorWithStickyNavbar".
  if (name === "body" || headingLevel) return "unknown";
  const className = attributes.class;
  const byClass = className ? purposeOfName(className) : "unknown";
  if (name === "article" && byClass === "suspect") return "unknown";
  const id = attributes.id;
  if (byClass !== "unknown" || !id || NAMED_BY_CONTENT.has(name) || className?.includes("sect")) return byClass;
  return id === "header" ? "furniture" : purposeOfName(id);
}

export function createRegion(parent?: Region, tag?: Tag, attributes?: Attributes): Region {
  const inContent = parent?.inContent ?? false;
  const purpose = tag && attributes ? purposeOf(tag, attributes, inContent) : "unknown";
  const name = tag?.name ?? "";
  return {
    parent,
    name,
    purpose,
    inContent: inContent || purpose === "main" || CONTENT_TAGS.has(name),
    text: 0,
    linkText: 0,
    prose: 0,
    ownProse: 0,
    holdsTitle: name === "h1",
    holdsMain: purpose === "main" || purpose === "story",
    boilerplate: false,
    isFrame: false,
  };
}
