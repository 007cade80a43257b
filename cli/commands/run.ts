import type { RequestListener } from "node:http";
import { UserError } from "../../platform/errors.js";
import { createLogger } from "../../platform/logger.js";
import { listen } from "../../query-api/http/listen.js";
import type { Slice } from "../../query-api/node/slice.js";
import type { Settings } from "../../schemas/settings/settings.js";
import { DataFolder } from "../data-folder.js";
import { atExit, untilStopped } from "../lifecycle.js";
import type { CrawlOptions, ListenOptions } from "../options.js";
import { print } from "../output/text.js";
import { requireCluster } from "../servers.js";
import { settingsFor } from "../settings-file.js";
import { givenAdminToken, givenSearchToken } from "../tokens.js";

export type RunOptions = CrawlOptions & ListenOptions & { api?: string; slice?: number; hasPort: boolean };

async function serve(listener: RequestListener, { host, port }: ListenOptions): Promise<string> {
  const { url, close } = await listen(listener, host, port);
  atExit(close);
  return url;
}

async function runFront(options: RunOptions, { api: settings, log_level }: Settings): Promise<string> {
  const { api = "" } = options;
  if (!/^https?:$/.test(URL.parse(api)?.protocol ?? "")) {
    throw new UserError("web needs the address of the search API, as in --api http://127.0.0.1:8380");
  }
  const { createFront } = await import("../../query-api/tiers/front.js");
  const searchToken = givenSearchToken();
  return serve(await createFront({ api, searchToken, settings, logger: createLogger(log_level) }), options);
}

/** A worker stores nothing, so any number can start in one folder. It listens only if it is given a port. */
async function runWorker(stages: (name: string) => boolean, options: RunOptions, settings: Settings) {
  let isWorking = false;
  const probes: RequestListener = ({ url }, response) => {
    const status = url === "/healthz" ? 200 : url === "/readyz" ? (isWorking ? 200 : 503) : 404;
    response.writeHead(status).end();
  };
  const url = options.hasPort ? await serve(probes, options) : undefined;
  const { Pipeline } = await import("../pipeline.js");
  const home = { folder: new DataFolder(options.data), servers: requireCluster("run") };
  const pipeline = await Pipeline.openUntilExit(home, settings);
  if (stages("admit")) await pipeline.addSites([]);
  await pipeline.run(stages);
  isWorking = true;
  return url;
}

function sliceOf({ slice: number }: RunOptions, { cluster }: Settings): Slice | undefined {
  if (number === undefined) return undefined;
  const count = cluster.slices.length;
  if (number > count) throw new UserError(`there is no slice ${number}: cluster.slices lists ${count} addresses`);
  if (!givenAdminToken()) throw new UserError("slices need the same FRESHET_ADMIN_TOKEN on every node");
  return { number, count };
}

async function runStages(names: string[], options: RunOptions, settings: Settings): Promise<string | undefined> {
  const { PROCESSORS, processorsFor } = await import("../pipeline.js");
  const known = [...processorsFor(settings).map(({ name }) => name), "pipeline", "api", "web"];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new UserError(`there is no stage "${unknown}": the stages are ${known.join(", ")}`);
  if (names.includes("web")) throw new UserError("web runs in a process of its own; api serves the pages too");
  requireCluster("run");
  const chosen = names.flatMap((name) => (name === "pipeline" ? PROCESSORS.map((stage) => stage.name) : name));
  const stages = (name: string) => chosen.includes(name);
  if (!stages("api")) return runWorker(stages, options, settings);
  const { startNode } = await import("../start-node.js");
  const plan = {
    stages,
    settings,
    serves: true,
    slice: sliceOf(options, settings),
    listen: options,
    sites: stages("admit") ? [] : undefined,
  };
  return (await startNode(options, { folder: new DataFolder(options.data), ...plan })).url;
}

export async function run(typed: string[], options: RunOptions): Promise<void> {
  const names = [...new Set(typed.flatMap((list) => list.split(",")).filter(Boolean))];
  const settings = await settingsFor(options, new DataFolder(options.data), true);
  const url = await (names.join() === "web" ? runFront(options, settings) : runStages(names, options, settings));
  print(`Running ${names.join(", ")}${url ? ` at ${url}` : ""}`);
  await untilStopped();
}
