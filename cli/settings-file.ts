import { readFile } from "node:fs/promises";
import { z } from "zod";
import { messageOf, UserError } from "../platform/errors.js";
import { Settings } from "../schemas/settings/settings.js";
import { parseUserUrl } from "../web/url.js";
import type { DataFolder } from "./data-folder.js";
import { printJson } from "./output/text.js";

export interface SettingsOptions {
  config?: string;
  delay?: number;
  perHost?: number;
}

const PIPE = /^\/(?:dev\/fd|proc)\//;

const keyOf = (path: PropertyKey[]) =>
  path
    .map((part) => (typeof part === "number" ? `[${part}]` : `.${String(part)}`))
    .join("")
    .replace(/^\./, "");

function describe(issue: z.core.$ZodIssue): string {
  if (issue.code === "unrecognized_keys") return `${keyOf([...issue.path, issue.keys[0]])} is not a setting`;
  return `${keyOf(issue.path) || "the file"}: ${issue.message}`;
}

/** Undoes what editors and web pages do to a file: old line ends, tabs, fixed spaces, comments in JSON. */
const asYaml = (text: string): string =>
  text
    .replace(/\r\n?/g, "\n")
    .replace(/^[ \t\xa0]+|(?<=^[^"'#]*?[:-])\xa0/gm, (blanks) => blanks.replaceAll("\t", "  ").replaceAll("\xa0", " "))
    .replace(/^ *(\/\/|```).*/gm, "");

/** A number may be quoted, as templates leave it. */
function validate(file: unknown) {
  const first = Settings.safeParse(file);
  for (const issue of first.error?.issues ?? []) {
    if (issue.code !== "invalid_type" || issue.expected !== "number") continue;
    type Branch = Record<PropertyKey, unknown>;
    const parent = issue.path.slice(0, -1).reduce((branch, key) => branch[key] as Branch, file as Branch);
    const key = issue.path[issue.path.length - 1];
    if (/^\d+(\.\d+)?$/.test(String(parent[key]))) parent[key] = Number(parent[key]);
  }
  return first.success ? first : Settings.safeParse(file);
}

/** YAML's reader takes JSON too. Its errors quote the file, which may hold a secret, so only their first line is kept. */
async function readSettingsFile(path: string): Promise<unknown> {
  const { parse } = await import("yaml");
  try {
    const text = asYaml(new TextDecoder().decode(await readFile(path)));
    return parse(text, (_key, value) => value ?? undefined, { logLevel: "error" }) ?? {};
  } catch (error) {
    throw new UserError(`${path}: ${messageOf(error).split("\n")[0].replace(/:$/, "")}`);
  }
}

/** Options on the command line count for more than the file. */
export async function loadSettings({ config, delay, perHost }: SettingsOptions): Promise<Settings> {
  const { data: settings, error } = validate(config ? await readSettingsFile(config) : {});
  if (error) throw new UserError(`${config}: ${error.issues.map(describe).join("; ")}`);
  const urls = new Set<string>();
  settings.sites.forEach((site, at) => {
    try {
      site.url = parseUserUrl(site.url);
      if (urls.has(site.url)) throw new Error("this site is listed twice");
      urls.add(site.url);
    } catch (error) {
      throw new UserError(`${config}: sites[${at}].url: ${messageOf(error)}`);
    }
  });
  settings.crawl.delay_ms = delay ?? settings.crawl.delay_ms;
  settings.crawl.per_host = perHost ?? settings.crawl.per_host;
  return settings;
}

/** Sites are remembered, so their settings are too: a crawl without them would let in what they keep out. */
export async function settingsFor(options: SettingsOptions, folder: DataFolder, isNeeded: boolean): Promise<Settings> {
  const config = folder.settingsPath;
  if (options.config || !config) return loadSettings(options);
  const loading = PIPE.test(config)
    ? Promise.reject(new Error("a pipe cannot be read again"))
    : loadSettings({ ...options, config });
  return loading.catch((error) => {
    const problem = `${messageOf(error)} (it is this data folder's settings file; --config names another)`;
    if (isNeeded) throw new UserError(problem);
    process.stderr.write(`freshet: going on with the default settings: ${problem}\n`);
    return loadSettings(options);
  });
}

export const printSettingsSchema = (): void => printJson(z.toJSONSchema(Settings, { io: "input" }));
