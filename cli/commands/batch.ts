import { existsSync } from "node:fs";
import { UserError } from "../../platform/errors.js";
import type { Status } from "../../query-api/operations.js";
import { DataFolder } from "../data-folder.js";
import type { CrawlOptions, DataOptions } from "../options.js";
import { secondsSince, watchUntilIdle } from "../output/progress.js";
import { counted, plain, print, printJson } from "../output/text.js";
import { withoutFetching } from "../stage-sets.js";
import { startNode } from "../start-node.js";

const PROBLEMS_SHOWN = 100;

function summarise(status: Status, began: number, json: boolean | undefined, extra: object): void {
  const { pages_indexed, urls, dead_letters } = status;
  if (json) {
    printJson({ pages_indexed, urls, dead_letters, seconds: (performance.now() - began) / 1000, ...extra });
    return;
  }
  print(`Done in ${secondsSince(began)}: ${counted(pages_indexed, "page")} in the index.`);
  const others = Object.entries(urls).filter(([name]) => name !== "indexed");
  if (others.length > 0) {
    print(
      `Other URLs: ${others.map(([name, count]) => `${count.toLocaleString("en")} ${name}`).join(", ")}. "freshet why URL" explains any of them.`,
    );
  }
  if (dead_letters > 0) print(`${counted(dead_letters, "record")} could not be handled: see "freshet dead-letters".`);
}

export async function crawl(
  urls: string[],
  options: CrawlOptions & { refresh?: boolean; json?: boolean },
): Promise<void> {
  const began = performance.now();
  const folder = new DataFolder(options.data);
  if (urls.length === 0 && !options.config && !folder.exists)
    throw new UserError("name a site to crawl: freshet crawl URL");
  const { pipeline } = await startNode(options, { folder, stages: () => true, serves: true, sites: urls });
  if (options.refresh) await pipeline.sources.refreshAll();
  const status = await watchUntilIdle(() => pipeline.runner.retry(() => pipeline.status.read()));
  const unreached = (await pipeline.sources.list()).filter((source) =>
    ["failed", "gone", "excluded"].includes(source.status),
  );
  summarise(status, began, options.json, {});
  for (const { url, reason } of unreached) process.stderr.write(`freshet: ${url} gave no page. ${plain(reason)}\n`);
  if (unreached.length > 0 && status.pages_indexed === 0) process.exitCode = 1;
}

export async function importPages(
  paths: string[],
  options: DataOptions & { baseUrl?: string; json?: boolean },
): Promise<void> {
  const began = performance.now();
  const missing = paths.find((path) => !existsSync(path));
  if (missing) throw new UserError(`there is no file or folder ${missing}`);
  const { pipeline } = await startNode(options, {
    folder: new DataFolder(options.data),
    stages: withoutFetching,
    serves: true,
  });
  const { importFiles } = await import("../../jobs/import/import-files.js");
  let problems = 0;
  let imported: number | undefined;
  const importing = importFiles(pipeline.context, pipeline.runner.lent, paths, {
    baseUrl: options.baseUrl,
    onProblem({ place, problem }) {
      if (++problems <= PROBLEMS_SHOWN) process.stderr.write(`freshet: ${plain(`${place}: ${problem}`)}\n`);
    },
  }).then((count) => {
    imported = count;
  });
  const read = async () => {
    const isRead = imported !== undefined;
    const status = await pipeline.runner.retry(() => pipeline.status.read({ only: withoutFetching }));
    return { ...status, idle: status.idle && isRead };
  };
  const [status] = await Promise.all([watchUntilIdle(read), importing]);
  if (!options.json)
    print(
      `Read ${counted(imported ?? 0, "page")}${problems > 0 ? `; ${counted(problems, "record")} could not be read` : ""}.`,
    );
  summarise(status, began, options.json, { imported, problems });
  if (problems > 0 && imported === 0) process.exitCode = 1;
}
