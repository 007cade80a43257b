import { normalizeEscapes, normalizeUrl, targetOf } from "./url.js";
import { comparable, matches, type Pattern, patternOf } from "./url-pattern.js";

/** The name that Freshet answers to, in lower case. */
export const ROBOT_NAME = "freshet";
/** RFC 9309 asks for at least 500 KiB. */
export const MAX_ROBOTS_BYTES = 512 * 1024;

export interface Robots {
  /** Takes a URL in normal form. */
  allows(url: string): boolean;
  crawlDelayMs: number | undefined;
  sitemaps: string[];
}

interface Rule extends Pattern {
  allow: boolean;
  length: number;
}

interface Group {
  rules: Rule[];
  delayMs?: number;
}

const ruleOf = (allow: boolean, text: string): Rule => ({
  allow,
  length: normalizeEscapes(text).length,
  ...patternOf(text),
});

/** Patterns are compared byte by byte, so each character here is one byte. */
function* recordsOf(body: Buffer): Generator<[key: string, value: string]> {
  const lines = body
    .toString("latin1", 0, MAX_ROBOTS_BYTES)
    .replace(/^\xEF\xBB\xBF/, "")
    .split(/[\r\n]+/);
  // A rule cut short at the limit would say something else.
  if (body.length >= MAX_ROBOTS_BYTES) lines.pop();
  for (const line of lines) {
    const record = /^[ \t]*([a-z-]+)[ \t]*:[ \t]*((?:[^#]*[^# \t])?)/i.exec(line);
    if (record) yield [(record[1] as string).toLowerCase(), record[2] as string];
  }
}

/** Reads robots.txt as RFC 9309 describes it, with `Crawl-delay` and `Sitemap`. */
export function parseRobots(body: Buffer, origin: string, robotName = ROBOT_NAME): Robots {
  const groups = new Map<string, Group>();
  const sitemaps = new Set<string>();
  const addressed = new Set<Group>();
  let inRules = false;
  let delayed = new Set<Group>();

  for (const [key, value] of recordsOf(body)) {
    if (key === "user-agent") {
      if (inRules) addressed.clear();
      if (inRules) delayed = new Set();
      inRules = false;
      const name = /^(?:\*(?!\S)|[a-z_-]+)/i.exec(value)?.[0].toLowerCase();
      if (name !== "*" && name !== robotName) continue;
      const group = groups.get(name) ?? { rules: [] };
      groups.set(name, group);
      addressed.add(group);
      delayed.add(group);
    } else if (key === "allow" || key === "disallow") {
      inRules = true;
      if (value) for (const group of addressed) group.rules.push(ruleOf(key === "allow", value));
    } else if (key === "crawl-delay") {
      const seconds = Number.parseFloat(value.replace(",", "."));
      if (seconds >= 0 && Number.isFinite(seconds)) for (const group of delayed) group.delayMs = seconds * 1000;
      // A delay does not end a group, but it is not meant for the agents named after it, nor theirs for these.
      delayed = new Set();
    } else if (key === "sitemap" && value) {
      const url = normalizeUrl(Buffer.from(value, "latin1").toString(), origin);
      if (url) sitemaps.add(url);
    }
  }

  const { rules, delayMs } = groups.get(robotName) ?? groups.get("*") ?? { rules: [] };
  rules.sort((a, b) => b.length - a.length || Number(b.allow) - Number(a.allow));
  return {
    allows(url) {
      if (rules.length === 0) return true;
      const target = comparable(targetOf(url));
      return target === "/robots.txt" || (rules.find((rule) => matches(rule, target))?.allow ?? true);
    },
    crawlDelayMs: delayMs,
    sitemaps: [...sitemaps],
  };
}
