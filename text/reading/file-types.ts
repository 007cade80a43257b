import { setOf } from "./tidy.js";

/** The media type of an imported record that has no HTML. `fileTypeOf` refuses it, so no server can send one. */
export const PAGE_JSON = "application/x.freshet.page+json";

/** The body that goes with `PAGE_JSON`. */
export interface PageJson {
  title: string;
  text: string;
  language?: string;
  /** A date in any usual spelling, or milliseconds. */
  published_at?: string | number;
  links?: string[];
}

export type FileType = "html" | "txt" | "md" | "pdf" | "docx";

const BY_MEDIA_TYPE = new Map<string, FileType>([
  ["text/html", "html"],
  ["application/xhtml+xml", "html"],
  ["text/plain", "txt"],
  ["text/markdown", "md"],
  ["text/x-markdown", "md"],
  ["application/pdf", "pdf"],
  ["application/x-pdf", "pdf"],
  ["application/vnd.openxmlformats-officedocument.wordprocessingml.document", "docx"],
]);

const BY_EXTENSION = new Map<string, FileType>([
  ["html", "html"],
  ["htm", "html"],
  ["xhtml", "html"],
  ["shtml", "html"],
  ["txt", "txt"],
  ["text", "txt"],
  ["md", "md"],
  ["markdown", "md"],
  ["pdf", "pdf"],
  ["docx", "docx"],
]);

/** What servers send for a file that they know nothing about. */
const VAGUE_MEDIA_TYPES = setOf(`application/octet-stream binary/octet-stream application/binary application/unknown
  application/download application/x-download application/force-download application/zip application/msword`);

const NEVER_PAGES = setOf(`png jpg jpeg gif webp avif heic svg svgz ico bmp tif tiff psd eps
  zip gz tgz bz2 xz zst 7z rar tar jar war whl deb rpm apk dmg iso exe msi dll wasm
  woff woff2 ttf otf eot mp3 m4a aac wav flac ogg oga ogv opus mp4 m4v mov avi mkv webm wmv flv mpg mpeg swf
  css mjs`);

/** "text/html" from "Text/HTML; charset=utf-8". */
export const mediaTypeOf = (contentType: string | undefined): string =>
  (contentType?.split(/[;,\n]/, 1)[0] ?? "").trim().toLowerCase();

export const charsetOf = (contentType = ""): string | undefined =>
  /charset\s*=\s*["']?([\w:.-]+)/i.exec(contentType)?.[1];

const extensionOf = (url: string): string =>
  /\.([a-z\d]{1,8})$/i.exec(URL.parse(url)?.pathname ?? "")?.[1]?.toLowerCase() ?? "";

/** The format to read an answer as, or undefined if Freshet does not index its kind. */
export function fileTypeOf(contentType: string | undefined, url: string): FileType | undefined {
  const mediaType = mediaTypeOf(contentType);
  const declared = BY_MEDIA_TYPE.get(mediaType);
  if (declared && declared !== "txt") return declared;
  const named = BY_EXTENSION.get(extensionOf(url));
  // A browser shows markup that is sent as plain text as it stands.
  if (declared) return named === undefined || named === "html" ? "txt" : named;
  if (mediaType === "") return named ?? (isNeverPage(url) || extensionOf(url) === "js" ? undefined : "html");
  return VAGUE_MEDIA_TYPES.has(mediaType) ? named : undefined;
}

/** Whether the address plainly names an image, archive, font, recording or style sheet. /tags/vue.js may be a page. */
export const isNeverPage = (url: string): boolean => NEVER_PAGES.has(extensionOf(url));
