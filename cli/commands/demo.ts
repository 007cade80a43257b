import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DataFolder } from "../data-folder.js";
import { serveDemoWeb } from "../demo/web.js";
import { atExit, untilStopped } from "../lifecycle.js";
import type { ListenOptions } from "../options.js";
import { watchUntilIdle } from "../output/progress.js";
import { counted, print } from "../output/text.js";
import { startNode } from "../start-node.js";

/** With these, the demo's pages would end up in somebody's real stores. */
const STORE_VARIABLES = ["FRESHET_KAFKA_BROKERS", "FRESHET_SCHEMA_REGISTRY_URL", "FRESHET_CLICKHOUSE_URL"];

export async function demo(listen: ListenOptions): Promise<void> {
  for (const name of STORE_VARIABLES) delete process.env[name];
  const folder = new DataFolder(mkdtempSync(join(tmpdir(), "freshet-demo-")));
  atExit(() => rmSync(folder.path, { recursive: true, force: true }));
  const web = await serveDemoWeb();
  for (const site of web) atExit(site.close);

  const sites = web.map(({ origin }) => `${origin}/`);
  const { pipeline, url } = await startNode({ delay: 0 }, { folder, stages: () => true, serves: true, listen, sites });
  const { pages_indexed } = await watchUntilIdle(() => pipeline.runner.retry(() => pipeline.status.read()));
  print(`Freshet is at ${url}`);
  print(`It has crawled ${counted(pages_indexed, "page")} about a river. Try "how do otters fish" or "weir".`);
  if (!process.env.FRESHET_ADMIN_TOKEN) print(`The operator's token is in ${folder.tokenFile}`);
  print("Ctrl-C stops the demo and removes its data.");
  await untilStopped();
}
