import { createHash } from "node:crypto";
import type { SiteSettings } from "../../schemas/settings/crawl.js";
import { originOf } from "../url.js";
import { urlPattern } from "../url-pattern.js";

function secretHeadersOf({ headers, cookies, basic_auth }: SiteSettings): Record<string, string> | undefined {
  const all = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
  const pairs = Object.entries(cookies).map(([name, value]) => `${name}=${value}`);
  if (pairs.length > 0) all.cookie = [all.cookie, ...pairs].filter(Boolean).join("; ");
  if (basic_auth) {
    all.authorization = `Basic ${Buffer.from(`${basic_auth.username}:${basic_auth.password}`).toString("base64")}`;
  }
  return Object.keys(all).length > 0 ? all : undefined;
}

/** One entry of the `sites` setting, ready to be asked about URLs. */
export class SitePolicy {
  private readonly includes;
  private readonly excludes;
  private readonly secretHeaders;
  /** Of what decides which URLs are let in. */
  readonly rulesHash: string;
  /** The settings that are written into a page as it is parsed. */
  readonly reading: string;

  constructor(readonly settings: SiteSettings) {
    const { include, exclude, max_depth, max_pages } = settings;
    this.includes = include.map(urlPattern);
    this.excludes = exclude.map(urlPattern);
    this.secretHeaders = secretHeadersOf(settings);
    const rules = JSON.stringify([include, exclude, max_depth, max_pages]);
    this.rulesHash = createHash("sha256").update(rules).digest("hex").slice(0, 16);
    this.reading = `${settings.public ? "public" : ""}${settings.country ?? ""}`;
  }

  refusalOf(url: string, depth: number): string | undefined {
    const { exclude, max_depth } = this.settings;
    const excluding = this.excludes.findIndex((matches) => matches(url));
    if (excluding >= 0) return `It matches the site's exclude pattern ${exclude[excluding]}`;
    if (this.includes.length > 0 && !this.includes.some((matches) => matches(url))) {
      return "It matches none of the site's include patterns.";
    }
    if (max_depth !== undefined && depth > max_depth) {
      return `It is more than ${max_depth} links from the site's first page, the site's max_depth.`;
    }
  }

  /** A secret goes only to the origin that the operator wrote it for, wherever the site has redirected since. */
  secretFor(url: string): Record<string, string> | undefined {
    return originOf(url) === originOf(this.settings.url) ? this.secretHeaders : undefined;
  }
}

/** By the site's URL. */
export const policiesOf = (sites: readonly SiteSettings[]): Map<string, SitePolicy> =>
  new Map(sites.map((site) => [site.url, new SitePolicy(site)]));
