import { unescape as unescapeUrl } from "node:querystring";
import { decodeBuffer } from "encoding-sniffer";
import type { ReadPage } from "../../schemas/page.js";
import { readApart } from "./converted/apart.js";
import type { Draft } from "./draft.js";
import { charsetOf, type FileType, fileTypeOf, mediaTypeOf, PAGE_JSON } from "./file-types.js";
import { readHtml } from "./html/read-html.js";
import { languageOf } from "./language.js";
import { MAX_DESCRIPTION_CHARACTERS, MAX_DOCUMENT_BYTES, MAX_TITLE_CHARACTERS, Unreadable } from "./limits.js";
import { readPageJson, readPlainText } from "./plain-text.js";
import { tidy } from "./tidy.js";

export { PAGE_JSON } from "./file-types.js";
export { plainTextOf } from "./html/read-html.js";
export { Unreadable };

export interface Document {
  url: string;
  /** The Content-Type header, with its charset. */
  contentType?: string;
  contentLanguage?: string;
  body: Buffer;
}

const MAX_MARKDOWN_IN_PROCESS = 100_000;
/** A page must declare its charset in its first KiB, but browsers also heed a declaration later in its head. */
const PRESCAN_BYTES = { least: 1_024, most: 16_384 };

function prescanBytes(html: Buffer): number {
  const headEnd = html.subarray(0, PRESCAN_BYTES.most).indexOf("</head>");
  return headEnd < 0 ? PRESCAN_BYTES.most : Math.max(PRESCAN_BYTES.least, headEnd);
}

function textOf({ body, contentType = "" }: Document, fileType: FileType): string {
  const text = decodeBuffer(body, {
    transportLayerEncodingLabel: charsetOf(contentType),
    defaultEncoding: "utf-8",
    // Only markup can declare its own charset; other text has at most a byte order mark.
    maxBytes: fileType === "html" ? prescanBytes(body) : 3,
  });
  if (text.slice(0, 1_024).split("\0", 9).length > 8) throw new Unreadable("The file holds binary data, not text.");
  return text;
}

async function draftOf(document: Document, fileType: FileType): Promise<Draft> {
  const { url, body } = document;
  if (mediaTypeOf(document.contentType) === PAGE_JSON) return readPageJson(body.toString(), url);
  switch (fileType) {
    case "html":
      return readHtml(textOf(document, fileType), url);
    case "txt":
      return readPlainText(textOf(document, fileType), url);
    case "md": {
      const text = textOf(document, fileType);
      if (text.length > MAX_MARKDOWN_IN_PROCESS) return readApart({ fileType, url, content: Buffer.from(text) });
      return (await import("./converted/markdown.js")).readMarkdown(text, url);
    }
    default:
      return readApart({ fileType, url, content: body });
  }
}

function fileNameOf(url: string): string {
  const address = URL.parse(url);
  const name = address?.pathname.split("/").findLast(Boolean) ?? address?.hostname ?? "";
  return unescapeUrl(name);
}

function titleOf({ title = "", blocks }: Draft, url: string): string {
  const heading = () => blocks.find((block) => block.role === "heading")?.text;
  return tidy(tidy(title) || heading() || fileNameOf(url), MAX_TITLE_CHARACTERS);
}

/** Reads a fetched or imported document. Throws `Unreadable` if it is of a kind that is not indexed, or is broken. */
export async function readPage(document: Document): Promise<ReadPage> {
  const { url, contentType, contentLanguage = "", body } = document;
  const mediaType = mediaTypeOf(contentType);
  const fileType = mediaType === PAGE_JSON ? "html" : fileTypeOf(contentType, url);
  if (!fileType) throw new Unreadable(`Files of type ${tidy(mediaType, 100) || "unknown"} are not indexed.`);
  if (body.length > MAX_DOCUMENT_BYTES) {
    throw new Unreadable(`The file is larger than ${MAX_DOCUMENT_BYTES / 2 ** 20} MB.`);
  }
  const draft = await draftOf(document, fileType);
  const title = titleOf(draft, url);
  const { language, region } = await languageOf([...(draft.locales ?? []), contentLanguage], draft.blocks, title);
  return {
    fileType,
    title,
    description: tidy(draft.description ?? "", MAX_DESCRIPTION_CHARACTERS),
    blocks: draft.blocks,
    links: draft.links ?? [],
    language,
    // Templates all over the world say en-US, so that region counts only when it is stated on its own.
    region:
      /^\s*([a-z]{2})(?:-|\s*$)/i.exec(draft.place ?? "")?.[1].toUpperCase() ??
      (language === "en" && region === "US" ? "" : region),
    publishedAt: draft.publishedAt ?? 0,
    canonical: draft.canonical ?? "",
    refreshTo: draft.refreshTo ?? "",
    robotsMeta: draft.robotsMeta ?? [],
    feeds: draft.feeds ?? [],
    hiddenCharacters: draft.hiddenCharacters ?? 0,
  };
}
