import { readFileSync, statSync } from "node:fs";
import { messageOf, UserError } from "../../platform/errors.js";
import type { Submission } from "../../query-api/operations.js";
import { connect } from "../connect.js";
import type { AskOptions } from "../options.js";
import { counted, plain, print, printJson } from "../output/text.js";

const URLS_A_REQUEST = 1000;
/** A mistyped file name must not be taken for a host's. */
const LIST_FILE = /^[^:]*\.(?:txt|csv|tsv|opml)$|^[^:/]*\.(?:html?|xml)$/i;

async function gather(items: string[]) {
  const wanted = { pages: [] as string[], feeds: [] as string[] };
  const rejected: Submission["rejected"] = [];
  for (const item of items) {
    const isFile = !/^https?:/i.test(item) && statSync(item, { throwIfNoEntry: false })?.isDirectory() === false;
    if (!isFile) {
      if (LIST_FILE.test(item)) throw new UserError(`there is no file ${item}`);
      wanted.pages.push(item);
      continue;
    }
    const { readUrlList } = await import("../../web/url-list.js");
    try {
      const { kind, urls, problems } = await readUrlList(readFileSync(item));
      wanted[kind] = wanted[kind].concat(urls);
      for (const { line, reason } of problems) rejected.push({ url: `${item}:${line}`, reason });
    } catch (error) {
      throw new UserError(`${item}: ${messageOf(error)}`);
    }
  }
  return { ...wanted, rejected };
}

export async function submit(items: string[], options: AskOptions): Promise<void> {
  const { pages, feeds, rejected } = await gather(items);
  const { ask, drained, isOwn } = await connect(options, { creates: true, stages: (name) => name === "admit" });
  let accepted = 0;
  for (const [path, urls] of Object.entries({ "/v1/urls": pages, "/v1/feeds": feeds })) {
    for (let at = 0; at < urls.length; at += URLS_A_REQUEST) {
      const answer = await ask<Submission>("POST", path, { urls: urls.slice(at, at + URLS_A_REQUEST) });
      accepted += answer.accepted;
      rejected.push(...answer.rejected);
    }
  }
  await drained();
  if (rejected.length > 0) process.exitCode = 1;
  if (options.json) return printJson({ accepted, rejected });
  for (const { url, reason } of rejected) process.stderr.write(`freshet: ${plain(`${url}: ${reason}`)}\n`);
  if (accepted > 0 || rejected.length === 0) {
    print(`Accepted ${counted(accepted, "URL")}${isOwn ? ", to be fetched when Freshet next runs" : ""}.`);
  }
}
