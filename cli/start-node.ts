import { parseUserUrl } from "../web/url.js";
import { atExit } from "./lifecycle.js";
import { Node, type NodePlan } from "./node.js";
import { type SettingsOptions, settingsFor } from "./settings-file.js";

/** With the settings, if they are read already: a pipe gives them only once. */
type Plan = Omit<NodePlan, "settings"> & Partial<Pick<NodePlan, "settings">>;

/** Checks what the user gave before anything is touched. The node stops when the process does. */
export async function startNode(options: SettingsOptions, plan: Plan): Promise<Node> {
  const settings = plan.settings ?? (await settingsFor(options, plan.folder, plan.stages("parse")));
  const listen = plan.listen && { host: plan.listen.host, port: plan.listen.port };
  const node = new Node({ ...plan, settings, listen, sites: plan.sites?.map(parseUserUrl) });
  atExit(() => node.stop());
  plan.folder.open();
  if (plan.sites && options.config) plan.folder.rememberSettings(options.config);
  await node.start();
  return node;
}
