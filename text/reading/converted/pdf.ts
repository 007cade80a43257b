import { getDocumentProxy } from "unpdf";
import { packagePath } from "../../../platform/package-root.js";
import type { Block } from "../../../schemas/page.js";
import type { Draft } from "../draft.js";
import { MAX_BLOCKS, MAX_PDF_PAGES, MAX_TEXT_CHARACTERS, Unreadable } from "../limits.js";
import { LinkList } from "../links.js";
import { tidy } from "../tidy.js";
import { storedTitle } from "./stored-title.js";

type PdfPage = Awaited<ReturnType<Awaited<ReturnType<typeof getDocumentProxy>>["getPage"]>>;

/** A line, or several that make a paragraph. `y` is the height of the last one on its page. */
interface Passage {
  text: string;
  fontSize: number;
  y: number;
  page: number;
}

const HEADING_SCALE = 1.15;
const MAX_HEADING_CHARACTERS = 200;
/** Lines further apart than this many font sizes are in different paragraphs. */
const PARAGRAPH_GAP = 1.7;

async function linesOf(page: PdfPage): Promise<Passage[]> {
  const lines: Passage[] = [];
  let line: Passage | undefined;
  for (const item of (await page.getTextContent()).items) {
    if (!("str" in item)) continue;
    if (item.str.trim()) {
      const y = item.transform[5];
      if (!line || Math.abs(y - line.y) > Math.max(item.height, line.fontSize)) {
        line = { text: "", fontSize: Math.round(item.height), y, page: page.pageNumber };
        lines.push(line);
      }
    }
    if (line) line.text += item.str;
    if (item.hasEOL) line = undefined;
  }
  return lines;
}

function paragraphsOf(lines: Passage[]): Passage[] {
  const paragraphs: Passage[] = [];
  for (const line of lines) {
    const last = paragraphs.at(-1);
    if (last?.fontSize === line.fontSize && Math.abs(last.y - line.y) <= PARAGRAPH_GAP * line.fontSize) {
      last.text += `\n${line.text.trim()}`;
      last.y = line.y;
    } else paragraphs.push({ ...line, text: line.text.trim() });
  }
  for (const paragraph of paragraphs) {
    // Typesetting breaks words at the end of a line.
    paragraph.text = tidy(paragraph.text.replace(/(?<=\p{Ll})[-\u2010\xad]\n(?=\p{Ll})/gu, ""), MAX_TEXT_CHARACTERS);
  }
  return paragraphs.filter(({ text }) => text);
}

/** Short passages in larger type than most of the text are headings, the largest first in rank. */
function blocksOf(paragraphs: Passage[]): Block[] {
  const characters = new Map<number, number>();
  for (const { fontSize, text } of paragraphs) characters.set(fontSize, (characters.get(fontSize) ?? 0) + text.length);
  const [[bodySize]] = [...characters].sort((a, b) => b[1] - a[1]);
  const larger = [...characters.keys()].filter((size) => size >= HEADING_SCALE * bodySize).sort((a, b) => b - a);
  const levels = new Map(larger.map((size, at) => [size, Math.min(at + 1, 6)]));
  return paragraphs.map(({ text, fontSize, page }) => {
    const level = text.length <= MAX_HEADING_CHARACTERS && /\p{L}{2}/u.test(text) && levels.get(fontSize);
    return level
      ? { text, role: "heading", level, fragment: `page=${page}` }
      : { text, role: "body", level: 0, fragment: "" };
  });
}

/** Chinese, Japanese and Korean files name these in place of holding them. */
const CHARACTER_MAPS = `${packagePath("dist/cmaps")}/`;

async function openPdf(content: Uint8Array) {
  try {
    return await getDocumentProxy(new Uint8Array(content), { verbosity: 0, cMapUrl: CHARACTER_MAPS, cMapPacked: true });
  } catch (error) {
    throw (error as Error).name === "PasswordException" ? new Unreadable("The PDF file needs a password.") : error;
  }
}

export async function readPdf(content: Uint8Array, url: string): Promise<Draft> {
  const pdf = await openPdf(content);
  try {
    const paragraphs: Passage[] = [];
    const list = new LinkList(url);
    let characters = 0;
    for (let number = 1; number <= Math.min(pdf.numPages, MAX_PDF_PAGES); number++) {
      const page = await pdf.getPage(number);
      for (const paragraph of paragraphsOf(await linesOf(page))) {
        characters += paragraph.text.length;
        if (characters <= MAX_TEXT_CHARACTERS && paragraphs.length < MAX_BLOCKS) paragraphs.push(paragraph);
      }
      for (const link of await page.getAnnotations()) list.add(link.url ?? link.unsafeUrl ?? "");
      page.cleanup();
      if (characters > MAX_TEXT_CHARACTERS) break;
    }
    if (paragraphs.length === 0) throw new Unreadable("The PDF file has no text. It may be a scan.");
    const info: { Title?: unknown; Subject?: unknown } = (await pdf.getMetadata()).info;
    const blocks = blocksOf(paragraphs);
    const cover = blocks.filter((block) => block.fragment === "page=1").sort((a, b) => a.level - b.level);
    return {
      title: storedTitle(info.Title) || cover.at(0)?.text,
      description: typeof info.Subject === "string" && info.Subject !== "(unspecified)" ? info.Subject : "",
      blocks,
      links: list.links,
    };
  } finally {
    await pdf.loadingTask.destroy();
  }
}
