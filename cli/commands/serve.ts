import { UserError } from "../../platform/errors.js";
import { describeTopology } from "../../platform/runner/processor.js";
import { DataFolder } from "../data-folder.js";
import { untilStopped } from "../lifecycle.js";
import type { CrawlOptions, ListenOptions } from "../options.js";
import { print } from "../output/text.js";
import { startNode } from "../start-node.js";

export async function start(urls: string[], options: CrawlOptions & ListenOptions): Promise<void> {
  const folder = new DataFolder(options.data);
  const node = await startNode(options, { folder, stages: () => true, serves: true, listen: options, sites: urls });
  print(`Freshet is at ${node.url}`);
  if (!process.env.FRESHET_ADMIN_TOKEN) print(`The operator's token is in ${folder.tokenFile}`);
  await untilStopped();
}

export async function run(stages: string[], options: CrawlOptions & ListenOptions): Promise<void> {
  const { PROCESSORS } = await import("../pipeline.js");
  const names = [...PROCESSORS.map(({ name }) => name), "api"];
  const unknown = stages.find((stage) => !names.includes(stage));
  if (unknown) throw new UserError(`there is no stage "${unknown}": the stages are ${names.join(", ")}`);
  const missing = ["FRESHET_KAFKA_BROKERS", "FRESHET_CLICKHOUSE_URL"].filter((name) => !process.env[name]);
  if (missing.length > 0) throw new UserError(`run needs ${missing.join(" and ")}; on one machine, use start`);
  const serves = stages.includes("api");
  const plan = { stages: (name: string) => stages.includes(name), serves, listen: serves ? options : undefined };
  const node = await startNode(options, { folder: new DataFolder(options.data), ...plan });
  print(`Running ${stages.join(", ")}${node.url ? ` at ${node.url}` : ""}`);
  await untilStopped();
}

export async function topology(): Promise<void> {
  print(describeTopology((await import("../pipeline.js")).PROCESSORS));
}
