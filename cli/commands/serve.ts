import { describeTopology } from "../../platform/runner/processor.js";
import { DataFolder } from "../data-folder.js";
import { untilStopped } from "../lifecycle.js";
import type { CrawlOptions, ListenOptions } from "../options.js";
import { print } from "../output/text.js";
import { startNode } from "../start-node.js";
import { givenAdminToken } from "../tokens.js";

export async function start(urls: string[], options: CrawlOptions & ListenOptions): Promise<void> {
  const folder = new DataFolder(options.data);
  const node = await startNode(options, { folder, stages: () => true, serves: true, listen: options, sites: urls });
  print(`Freshet is at ${node.url}`);
  if (!givenAdminToken()) print(`The operator's token is in ${folder.tokenFile}`);
  await untilStopped();
}

export async function topology(): Promise<void> {
  print(describeTopology((await import("../pipeline.js")).PROCESSORS));
}
