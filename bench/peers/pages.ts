import { readPage } from "../../text/reading/read-page.js";
import type { Document } from "./peer.js";

/** The peers get the pages that Freshet kept, with the main text as Freshet reads it. */
export async function documentsAt(urls: string[]): Promise<Document[]> {
  const documents: Document[] = [];
  for (const url of urls) {
    const reply = await fetch(url, { redirect: "error" });
    const contentType = reply.headers.get("content-type") ?? "";
    const body = Buffer.from(await reply.arrayBuffer());
    const { title, blocks } = await readPage({ url, contentType, contentLanguage: "", body });
    const textOf = (isWanted: (role: string) => boolean) =>
      blocks.flatMap(({ role, text }) => (isWanted(role) ? [text] : [])).join("\n");
    const headings = textOf((role) => role === "heading" || role === "definition");
    documents.push({ url, title, headings, body: textOf((role) => role !== "boilerplate") });
  }
  return documents;
}
