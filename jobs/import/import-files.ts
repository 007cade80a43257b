import { sql } from "../../platform/clickhouse/sql.js";
import { type Lent, Output } from "../../platform/runner/processor.js";
import { pageFetched, taskFor, urlsFoundBy } from "../../schemas/records/crawl.js";
import { pagesFetched, urlsFound } from "../../schemas/topics.js";
import { fileTypeOf, PAGE_JSON } from "../../text/reading/file-types.js";
import type { Context } from "../../web/scope/context.js";
import { checksumOf, packBody } from "../../web/stored-body.js";
import { waitForParsers } from "../pacing.js";
import { type ImportedPage, type ImportProblem, readImport } from "./readers/index.js";

const BATCH = { pages: 1000, bytes: 4 << 20 };
/** An imported page was found by no link. */
const NO_DEPTH = 1;

export interface ImportOptions {
  baseUrl?: string;
  onProblem(problem: ImportProblem): void;
}

/** Sends files' pages down the pipeline as if they had been fetched. Gives how many there were. */
export async function importFiles(
  { database, log, ruleBook }: Context,
  { write, stopping }: Lent,
  paths: string[],
  { baseUrl, onProblem }: ImportOptions,
): Promise<number> {
  const rules = await ruleBook.current();
  let output = new Output();
  let urls = new Set<string>();
  let bytes = 0;
  let count = 0;
  // Newer than any page that it may replace, whatever the clock has done.
  let [{ version }] = await database.rows<{ version: number }>(
    sql`SELECT greatest(max(visitedAt) + 1, ${Date.now()}) AS version FROM freshet.known_urls`,
  );

  async function flush(): Promise<void> {
    // Where a site covers an imported page, the crawl takes it over.
    const covered = [...urls].filter((url) => rules.siteOf(url));
    const wantedAt = covered.map(() => version + 1);
    const found = urlsFoundBy({
      via: "source",
      urls: covered,
      foundOn: "",
      foundAt: version + 1,
      depth: NO_DEPTH,
      wantedAt,
    });
    await waitForParsers(log, stopping);
    await write(output.send(urlsFound, covered.length > 0 ? [found] : []));
    [output, urls, bytes, version] = [new Output(), new Set(), 0, Math.max(Date.now(), version + 1)];
  }

  async function add({
    url,
    body,
    language,
    contentType,
    robotsHeader,
    publishedAt,
    links,
    directoryUrl,
  }: ImportedPage): Promise<void> {
    // Of two records for one URL the later must win, and a batch has one version.
    if (urls.has(url) || urls.size >= BATCH.pages || bytes >= BATCH.bytes) await flush();
    const page = pageFetched({
      ...{ contentType, robotsHeader, publishedAt, links },
      task: taskFor({ url, depth: NO_DEPTH, leasedAt: version }),
      origin: "import",
      outcome: "content",
      contentLanguage: language,
      checksum: checksumOf(body),
      body: packBody(body),
    });
    output.send(pagesFetched, [page]);
    if (directoryUrl && !rules.siteOf(directoryUrl)) {
      // With the lowest version, so that any real page at that address stays.
      const task = { ...page.task, url: directoryUrl, leasedAt: 1 };
      output.send(pagesFetched, [pageFetched({ task, origin: "import", outcome: "redirect", location: url })]);
    }
    urls.add(url);
    bytes += page.body.length;
    count++;
  }

  for (const path of paths) {
    for await (const item of readImport(path, { baseUrl })) {
      stopping.throwIfAborted();
      if ("problem" in item) onProblem(item);
      // An archive holds a site's images and scripts too.
      else if (item.contentType === PAGE_JSON || fileTypeOf(item.contentType, item.url)) await add(item);
    }
  }
  await flush();
  return count;
}
