import { parseUserUrl } from "../web/url.js";
import { atExit } from "./lifecycle.js";
import { Node, type NodePlan } from "./node.js";
import { loadSettings, type SettingsOptions } from "./settings-file.js";

/** Checks what the user gave before anything is touched. The node stops when the process does. */
export async function startNode(options: SettingsOptions, plan: Omit<NodePlan, "settings">): Promise<Node> {
  const settings = await loadSettings(options);
  const listen = plan.listen && { host: plan.listen.host, port: plan.listen.port };
  const node = new Node({ ...plan, settings, listen, sites: plan.sites?.map(parseUserUrl) });
  atExit(() => node.stop());
  await node.start();
  return node;
}
