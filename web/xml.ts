import { decodeBuffer } from "encoding-sniffer";
import { decodeHTMLStrict } from "entities";
import { Parser } from "htmlparser2";
import { UserError } from "../platform/errors.js";
import { charsetOf } from "../text/reading/file-types.js";
import { decompress, isGzip } from "./compression.js";
import { MAX_URL_LENGTH } from "./traps.js";

/** The limit that the sitemap protocol sets, after decompression. */
export const MAX_DOCUMENT_BYTES = 50 * 1024 * 1024;
const MAX_DEPTH = 256;
const MAX_ELEMENTS_HELD = 200_000;

export interface XmlElement {
  /** In lower case. Bare in the document's own vocabulary, and otherwise with the usual prefix, as in `dc:date`. */
  name: string;
  attributes: Record<string, string>;
  parent: XmlElement | undefined;
  children: XmlElement[];
  /** The text directly inside. */
  text: string;
  /** The source between the tags, for an element that has children. */
  markup: string;
}

const USUAL_PREFIXES: [namespace: RegExp, prefix: string][] = [
  [/purl\.org\/rss\/1\.0\/?$|my\.netscape\.com\/rdf/, ""],
  [/w3\.org\/2005\/Atom|purl\.org\/atom\/ns/i, "atom"],
  [/purl\.org\/dc\/elements/, "dc"],
  [/purl\.org\/dc\/terms/, "dcterms"],
  [/rss\/1\.0\/modules\/content/, "content"],
  [/rss\/1\.0\/modules\/syndication/, "sy"],
  [/search\.yahoo\.com\/mrss/, "media"],
  [/schemas\/sitemap-news/, "news"],
];

/** The text of a sitemap, feed or list, which may be a gzip file. */
export function textOfDocument(body: Buffer, contentType = ""): string {
  return decodeBuffer(decompress(body, isGzip(body) ? "gzip" : "", MAX_DOCUMENT_BYTES), {
    transportLayerEncodingLabel: charsetOf(contentType),
    defaultEncoding: "utf-8",
  });
}

/** Gives one name to an element, whichever prefix the document chose for its namespace. */
function createNamer() {
  const usualByNamespace = new Map<string, string | undefined>();
  let rootPrefix: string | undefined;
  return (tag: string, element: XmlElement): string => {
    const colon = tag.indexOf(":");
    const written = tag.slice(0, Math.max(colon, 0));
    const namespace = inherited(element, written ? `xmlns:${written}` : "xmlns") ?? "";
    if (!usualByNamespace.has(namespace)) {
      usualByNamespace.set(namespace, USUAL_PREFIXES.find(([pattern]) => pattern.test(namespace))?.[1]);
    }
    const prefix = usualByNamespace.get(namespace) ?? written;
    rootPrefix ??= prefix;
    return prefix === "" || prefix === rootPrefix ? tag.slice(colon + 1) : `${prefix}:${tag.slice(colon + 1)}`;
  };
}

function inherited(element: XmlElement | undefined, attribute: string): string | undefined {
  return element && (element.attributes[attribute] ?? inherited(element.parent, attribute));
}

/**
 * Reads XML as it is found on the web, with HTML's entities, bare ampersands and unclosed tags. Entities that a
 * document declares are never expanded. `take` sees each complete element, and what it takes is left out of the tree,
 * so a long document needs little memory.
 */
export function readXml(document: string, take: (element: XmlElement) => boolean): XmlElement | undefined {
  // Servers sometimes print a warning, in HTML, before the document.
  const start = Math.max(document.slice(0, 4096).search(/<\?xml\s/), 0);
  const source = /<(?:html|rss|feed|urlset)\b/i.test(document.slice(0, start)) ? document : document.slice(start);
  const nameOf = createNamer();
  const open: { element: XmlElement; contentStart: number; heldBefore: number }[] = [];
  let root: XmlElement | undefined;
  let held = 0;
  let inCdata = false;
  let cutOff = false;
  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        if (open.length >= MAX_DEPTH) throw new UserError(`its elements are nested more than ${MAX_DEPTH} deep`);
        if (held >= MAX_ELEMENTS_HELD) throw new UserError("it has too many elements outside its entries");
        for (const name in attributes) attributes[name] = decodeHTMLStrict(attributes[name] as string);
        const parent = open.at(-1)?.element;
        const element: XmlElement = { name: "", attributes, parent, children: [], text: "", markup: "" };
        element.name = nameOf(tag, element);
        root ??= element;
        open.push({ element, contentStart: parser.endIndex + 1, heldBefore: held++ });
        // A web page need not be read to its end to be refused.
        if (root.name === "html") parser.pause();
      },
      ontext(text) {
        const element = open.at(-1)?.element;
        if (element) element.text += inCdata || !text.includes("&") ? text : decodeHTMLStrict(text);
      },
      oncdatastart() {
        inCdata = true;
      },
      oncdataend() {
        inCdata = false;
      },
      onclosetag() {
        const closed = open.pop();
        if (!closed) return;
        const { element, contentStart, heldBefore } = closed;
        if (element.children.length > 0) element.markup = source.slice(contentStart, parser.startIndex);
        if (cutOff && element.children.length === 0) return;
        if (!cutOff && take(element)) held = heldBefore;
        else element.parent?.children.push(element);
      },
    },
    { xmlMode: true, decodeEntities: false, lowerCaseTags: true, lowerCaseAttributeNames: true },
  );
  parser.write(source);
  // Whatever is still open was cut off, and half an address is a wrong address.
  cutOff = true;
  parser.end();
  return root;
}

/** The first child with one of these names, trying the names in order. */
export function childOf(element: XmlElement | undefined, ...names: string[]): XmlElement | undefined {
  for (const name of names) {
    const child = element?.children.find((child) => child.name === name && (child.markup || child.text.trim()));
    if (child) return child;
  }
  return undefined;
}

export const textOf = (element: XmlElement | undefined, ...names: string[]): string =>
  childOf(element, ...names)?.text.trim() ?? "";

/** What relative addresses in an element are resolved against. */
export function baseOf(element: XmlElement | undefined, documentUrl: string): string {
  if (!element) return documentUrl;
  const outer = baseOf(element.parent, documentUrl);
  const base = element.attributes["xml:base"];
  // A huge base would be copied into the address of every entry.
  if (!base || base.length + outer.length > MAX_URL_LENGTH) return outer;
  return URL.parse(base, outer)?.href ?? outer;
}

/** The error for a document that is not of the kind that was expected. */
export function notA(kind: string, source: string, root?: XmlElement): UserError {
  if (source.trim() === "") return new UserError(`it is empty, not ${kind}`);
  if (root?.name === "html" || /^\s*<(?:!doctype html|head|title|body|meta|p|h1|div)\b/i.test(source)) {
    return new UserError(`it is an HTML page, not ${kind}`);
  }
  const isNamed = root && /^[\w:.-]{1,40}$/.test(root.name);
  return new UserError(`it is not ${kind}${isNamed ? `: its root element is <${root.name}>` : ""}`);
}
