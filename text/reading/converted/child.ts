// The process that apart.ts starts. Its argument is the most memory that it may use.
import { isMainThread, Worker, workerData } from "node:worker_threads";
import { messageOf } from "../../../platform/errors.js";
import type { Draft } from "../draft.js";
import { Unreadable } from "../limits.js";
import { tidy } from "../tidy.js";
import type { Conversion, Outcome } from "./apart.js";

const FORMAT_NAMES = { pdf: "PDF", docx: "Word", md: "Markdown" };

async function read({ fileType, url, content }: Conversion): Promise<Draft> {
  if (fileType === "pdf") return (await import("./pdf.js")).readPdf(content, url);
  if (fileType === "docx") return (await import("./docx.js")).readDocx(content, url);
  return (await import("./markdown.js")).readMarkdown(new TextDecoder().decode(content), url);
}

async function outcomeOf(conversion: Conversion): Promise<Outcome> {
  try {
    return { draft: await read(conversion) };
  } catch (error) {
    if (error instanceof Unreadable) return { reason: error.message };
    return { reason: `The ${FORMAT_NAMES[conversion.fileType]} file is damaged: ${tidy(messageOf(error), 200)}` };
  }
}

if (isMainThread) {
  new Worker(new URL(import.meta.url), { workerData: Number(process.argv[2]) }).unref();
  // pdf.js leaves promises of its own unhandled on a damaged file, besides rejecting the one that is awaited.
  process.on("unhandledRejection", () => {});
  process.on("message", async (conversion: Conversion) => process.send?.(await outcomeOf(conversion)));
} else {
  // The main thread cannot watch itself while it is stuck in a library.
  const parent = process.ppid;
  setInterval(() => {
    if (process.memoryUsage.rss() > workerData || process.ppid !== parent) process.kill(process.pid, "SIGKILL");
  }, 50);
}
