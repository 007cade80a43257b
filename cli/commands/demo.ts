import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Operations } from "../../query-api/operations.js";
import { DataFolder } from "../data-folder.js";
import { type Paper, servePaper } from "../demo/paper.js";
import { BREAKING, EARLIER, PAPERS } from "../demo/stories.js";
import { serveDemoWeb } from "../demo/web.js";
import { atExit, untilStopped } from "../lifecycle.js";
import type { ListenOptions } from "../options.js";
import { watchUntilIdle } from "../output/progress.js";
import { counted, print } from "../output/text.js";
import { startNode } from "../start-node.js";
import { givenAdminToken } from "../tokens.js";

/** With these, the demo's pages would end up in somebody's real stores. */
const STORE_VARIABLES = ["FRESHET_KAFKA_BROKERS", "FRESHET_SCHEMA_REGISTRY_URL", "FRESHET_CLICKHOUSE_URL"];

/** The papers report it one after another, and each pings as a blog would. */
async function breakStory(papers: Paper[], operations: Operations, afterMs: number): Promise<void> {
  await sleep(afterMs);
  for (const story of BREAKING) {
    const { origin, feed, publish } = papers[story.paper];
    publish(story, Date.now());
    await operations.takePing({ site: `${origin}/`, page: "", feed });
    print(`${PAPERS[story.paper]}: ${story.title}`);
    await sleep(afterMs / 10);
  }
  print('Search for "weir" again: the new stories now come first, and "otter" is as it was.');
}

export async function demo({ breakAfter, ...listen }: ListenOptions & { breakAfter: number }): Promise<void> {
  for (const name of STORE_VARIABLES) delete process.env[name];
  const folder = new DataFolder(mkdtempSync(join(tmpdir(), "freshet-demo-")));
  atExit(() => rmSync(folder.path, { recursive: true, force: true }));
  const web = await serveDemoWeb();
  const papers = await Promise.all(PAPERS.map(servePaper));
  for (const story of EARLIER) papers[story.paper].publish(story, Date.now() - story.hoursAgo * 3_600_000);
  for (const site of [...web, ...papers]) atExit(site.close);

  const sites = web.map(({ origin }) => `${origin}/`);
  const { pipeline, url } = await startNode({ delay: 0 }, { folder, stages: () => true, serves: true, listen, sites });
  await pipeline.sources.addFeeds(papers.map(({ feed }) => feed));
  const { pages_indexed } = await watchUntilIdle(() => pipeline.runner.retry(() => pipeline.status.read()));
  print(`Freshet is at ${url}`);
  print(`It has crawled ${counted(pages_indexed, "page")} about a river. Try "how do otters fish".`);
  print(`Then search for "weir", and watch: in ${breakAfter} seconds a story breaks.`);
  if (!givenAdminToken()) print(`The operator's token is in ${folder.tokenFile}`);
  print("Ctrl-C stops the demo and removes its data.");
  await Promise.all([untilStopped(), breakStory(papers, pipeline.operations, breakAfter * 1000)]);
}
