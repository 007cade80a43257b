import { messageOf, UserError } from "../platform/errors.js";
import type { Settings } from "../schemas/settings/settings.js";
import { parseUserUrl } from "../web/url.js";
import { atExit } from "./lifecycle.js";
import { Node, type NodePlan } from "./node.js";
import { loadSettings, type SettingsOptions } from "./settings-file.js";

type Plan = Omit<NodePlan, "settings">;

/** Sites are remembered, so their settings are too: a crawl without them would let in what they keep out. */
async function settingsFor(options: SettingsOptions, { folder, stages }: Plan): Promise<Settings> {
  const config = folder.settingsPath;
  if (options.config || !config) return loadSettings(options);
  return loadSettings({ ...options, config }).catch((error) => {
    if (!stages("parse")) return loadSettings(options);
    throw new UserError(`${messageOf(error)} (it is this data folder's settings file; --config names another)`);
  });
}

/** Checks what the user gave before anything is touched. The node stops when the process does. */
export async function startNode(options: SettingsOptions, plan: Plan): Promise<Node> {
  const settings = await settingsFor(options, plan);
  const listen = plan.listen && { host: plan.listen.host, port: plan.listen.port };
  const node = new Node({ ...plan, settings, listen, sites: plan.sites?.map(parseUserUrl) });
  atExit(() => node.stop());
  plan.folder.open();
  if (plan.sites && options.config) plan.folder.rememberSettings(options.config);
  await node.start();
  return node;
}
