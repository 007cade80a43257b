import { parseDate } from "../../dates.js";
import type { Outline } from "./outline.js";

const PUBLISHED_META = `article:published_time og:article:published_time og:published_time article:published
  article.published datepublished citation_publication_date citation_date dcterms.issued dc.date.issued pubdate
  publishdate publish-date publish_date publication_date published_time published_at parsely-pub-date sailthru.date
  dcterms.created dc.date.created`.split(/\s+/);
/** These do not say what they are the date of, so they come last. */
const DATE_META = ["dc.date", "dcterms.date", "date"];
const MODIFIED_META = ["article:modified_time", "og:updated_time", "datemodified", "last-modified", "dcterms.modified"];

const ARTICLE_TYPE = /Article|Posting|Report/;
const OTHER_THING = /Comment|Review|Answer|Image|Video|Audio/;
const PUBLISHED = /publish|pubdate|posted/i;
const NOT_PUBLISHED =
  /updat|modif|edit|revis|changed|comment|start|end(?![a-z])|expir|aktualis|geändert|à jour|actualiz|atualiz|aggiorna|bijgewerkt|обновл|güncell|更新|수정/i;

type Thing = Record<string, unknown>;

/** The things that JSON-LD describes at its top level. Deeper ones are other pages, comments and pictures. */
function thingsIn(json: string): Thing[] {
  const asThings = (value: unknown) =>
    [value].flat().filter((item): item is Thing => !!item && typeof item === "object");
  try {
    // Publishers leave raw line breaks inside strings, and wrap the whole in CDATA or a comment.
    const bare = json.replace(/<!\[CDATA\[|\]\]>/g, "").replace(/[\n\r\t]/g, " ");
    const end = Math.max(bare.lastIndexOf("}"), bare.lastIndexOf("]")) + 1;
    const things = asThings(JSON.parse(bare.slice(bare.search(/[[{]/), end)));
    return things.flatMap((thing) => [thing, ...asThings(thing["@graph"]), ...asThings(thing.mainEntity)]);
  } catch {
    return [];
  }
}

const typeOf = (thing: Thing): string =>
  [thing["@type"]]
    .flat()
    .filter((type) => typeof type === "string")
    .join();

export interface Statements {
  isArticle: boolean;
  /** Site builders call every page an article in Open Graph, but give only stories a date. */
  isStory: boolean;
  /** Dates of publication in the page's JSON-LD and meta tags, the most trusted first. */
  dates: unknown[];
}

export function statementsOf({ metadata }: Outline): Statements {
  const things = metadata.jsonLd.flatMap(thingsIn);
  const articles = things.filter((thing) => ARTICLE_TYPE.test(typeOf(thing)));
  const pages = things.filter((thing) => !OTHER_THING.test(typeOf(thing)));
  const isArticle = articles.length > 0 || /article/i.test(metadata.first("og:type"));
  return {
    isArticle,
    isStory: isArticle && (articles.length > 0 || PUBLISHED_META.some((name) => metadata.meta.has(name))),
    dates: [
      ...articles.map((thing) => thing.datePublished),
      ...PUBLISHED_META.map((name) => metadata.meta.get(name)),
      ...pages.map((thing) => thing.datePublished),
    ],
  };
}

function firstDate(spellings: unknown[]): number | undefined {
  for (const spelling of spellings) {
    const date = typeof spelling === "string" ? parseDate(spelling) : undefined;
    // Publishing systems write year 1 or 1970 for a date that was never set.
    if (date !== undefined && date > 86_400_000) return date;
  }
  return undefined;
}

/** When the page was first published, or 0. Call it once boilerplate is marked. */
export function publishedAtOf({ metadata, times }: Outline, { dates, isArticle }: Statements): number {
  const stated = firstDate(dates);
  if (stated) return stated;
  const candidates = times.filter(({ names }) => PUBLISHED.test(names) || !NOT_PUBLISHED.test(names));
  const own = candidates.filter(({ region }) => !region.boilerplate || region.inContent);
  // Several dates on a page that is no article belong to the items of a list.
  const ofPage = (found: typeof times) => {
    const values = [...new Set(found.map(({ value }) => value))];
    return isArticle || values.length === 1 ? values.slice(0, 1) : [];
  };
  const labelled = firstDate(ofPage(candidates.filter(({ names }) => PUBLISHED.test(names))));
  if (labelled) return labelled;
  const unlabelled = firstDate([...DATE_META.map((name) => metadata.meta.get(name)), ...ofPage(own)]);
  return unlabelled === firstDate([metadata.first(...MODIFIED_META)]) ? 0 : (unlabelled ?? 0);
}
