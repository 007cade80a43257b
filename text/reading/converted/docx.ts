import { load } from "cheerio/slim";
import JSZip from "jszip";
import mammoth from "mammoth";
import type { Draft } from "../draft.js";
import { readHtml } from "../html/read-html.js";
import { MAX_UNZIPPED_BYTES, Unreadable } from "../limits.js";
import { storedTitle } from "./stored-title.js";

const OLE_SIGNATURE = "d0cf11e0";

/** Counts what comes out, since the sizes that a zip file states may be false. */
function unzip(entry: JSZip.JSZipObject, maxBytes: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    const stream = entry.nodeStream();
    stream.on("error", reject).on("end", () => resolve(Buffer.concat(chunks)));
    stream.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= maxBytes) return void chunks.push(chunk);
      stream.pause();
      reject(new Unreadable(`The Word file unzips to more than ${MAX_UNZIPPED_BYTES / 2 ** 20} MB of markup.`));
    });
  });
}

/** The document without its pictures and fonts. */
async function markupOf(content: Uint8Array): Promise<JSZip> {
  const markup = new JSZip();
  let room = MAX_UNZIPPED_BYTES;
  for (const entry of (await JSZip.loadAsync(content)).file(/\.(?:xml|rels)$/i)) {
    const part = await unzip(entry, room);
    room -= part.length;
    markup.file(entry.name, part);
  }
  return markup;
}

export async function readDocx(content: Uint8Array, url: string): Promise<Draft> {
  if (Buffer.from(content.subarray(0, 4)).toString("hex") === OLE_SIGNATURE) {
    throw new Unreadable("The Word file needs a password, or is in the old .doc format.");
  }
  const markup = await markupOf(content);
  const { value: html } = await mammoth.convertToHtml(
    { buffer: await markup.generateAsync({ type: "nodebuffer" }) },
    {
      styleMap: ["p[style-name='Title'] => h1:fresh"],
      includeEmbeddedStyleMap: false,
      externalFileAccess: false,
      convertImage: mammoth.images.imgElement(async () => ({ src: "" })),
    },
  );
  const properties = load((await markup.file("docProps/core.xml")?.async("string")) ?? "", { xml: true });
  const { blocks, links } = readHtml(`<main>${html}`, url);
  // A browser cannot open a Word file at a bookmark.
  for (const block of blocks) block.fragment = "";
  return { title: storedTitle(properties("dc\\:title").text()), blocks, links };
}
