import { asSentence } from "../../platform/errors.js";
import { addTo } from "../../platform/groups.js";
import { OPERATOR, type UrlKind } from "../../schemas/records/crawl.js";
import type { Source } from "../../schemas/tables.js";
import { isNeverPage } from "../../text/reading/file-types.js";
import { trapIn } from "../traps.js";
import { originOf } from "../url.js";
import type { SitePolicy } from "./site-policy.js";

export const OUT_OF_SCOPE = "It is outside the scope of every site that is crawled.";
const MAX_REDIRECTS = 10;
const MAX_DEPTH = 10_000;
const MAX_SITEMAP_DEPTH = 2;
export const MAX_SAMENESS = 100;

export interface Candidate {
  url: string;
  kind: UrlKind;
  depth: number;
  hops: number;
  sameness: number;
  sponsors: readonly string[];
}

/** What may be fetched, given the sources and the settings at one moment. */
export class CrawlRules {
  private readonly byUrl = new Map<string, Source>();
  private readonly landings = new Map<string, Source>();
  /** Narrowest scope first. */
  private readonly sitesByOrigin = new Map<string, Source[]>();
  private readonly privateOrigins = new Set<string>();

  constructor(
    readonly sources: readonly Source[],
    private readonly policies: ReadonlyMap<string, SitePolicy>,
    private readonly followAnywhere: boolean,
  ) {
    for (const source of sources.toSorted((a, b) => b.scope.length - a.scope.length)) {
      this.byUrl.set(source.url, source);
      this.landings.set(source.landing, source);
      if (source.privateOrigin) this.privateOrigins.add(source.privateOrigin);
      if (source.scope) addTo(this.sitesByOrigin, originOf(source.scope), source);
    }
  }

  source(url: string): Source | undefined {
    return this.byUrl.get(url);
  }

  /** The source whose own address this is, as given or after its redirects. */
  sourceAt(url: string): Source | undefined {
    return this.landings.get(url) ?? this.byUrl.get(url);
  }

  siteOf(url: string): Source | undefined {
    return this.sitesByOrigin.get(originOf(url))?.find(({ scope }) => url.startsWith(scope));
  }

  /** The settings of the narrowest site around a URL that has any, or else of the source that brought it. */
  policyFor({ url, sponsors }: Pick<Candidate, "url" | "sponsors">): SitePolicy | undefined {
    if (this.policies.size === 0) return undefined;
    const around = this.sitesByOrigin.get(originOf(url))?.filter(({ scope }) => url.startsWith(scope)) ?? [];
    const owner = [...around.map((site) => site.url), ...sponsors].find((source) => this.policies.has(source));
    return owner === undefined ? undefined : this.policies.get(owner);
  }

  sitesWithPolicies(): { site: Source; policy: SitePolicy }[] {
    return [...this.policies].flatMap(([url, policy]) => {
      const site = this.byUrl.get(url);
      return site ? [{ site, policy }] : [];
    });
  }

  /** Enough of the sources to answer for these URLs, for a thread that has rules of its own. */
  sourcesBearingOn(candidates: readonly Pick<Candidate, "url" | "sponsors">[]): Source[] {
    const sources = candidates.flatMap(({ url, sponsors }) => [
      this.sourceAt(url),
      ...(this.sitesByOrigin.get(originOf(url)) ?? []),
      ...sponsors.map((sponsor) => this.byUrl.get(sponsor)),
    ]);
    return [...new Set(sources)].filter((source) => source !== undefined);
  }

  isTrusted(url: string): boolean {
    return this.siteOf(url)?.trusted ?? false;
  }

  allowsPrivate(url: string): boolean {
    return this.privateOrigins.has(originOf(url));
  }

  covers({ url, sponsors }: Pick<Candidate, "url" | "sponsors">): boolean {
    return (
      this.followAnywhere ||
      this.siteOf(url) !== undefined ||
      sponsors.some((sponsor) => sponsor === OPERATOR || this.byUrl.has(sponsor))
    );
  }

  /** Why a URL may not be fetched, in plain words. */
  refusalOf(candidate: Candidate): string | undefined {
    const { url, kind, depth, hops, sameness } = candidate;
    if (!this.covers(candidate)) return OUT_OF_SCOPE;
    if (hops > MAX_REDIRECTS) return `More than ${MAX_REDIRECTS} redirects in a row lead to it.`;
    if (this.sourceAt(url)) return undefined;
    if (kind === "sitemap" && depth > MAX_SITEMAP_DEPTH) return "It is a sitemap nested too deeply in other sitemaps.";
    const trap = trapIn(url);
    if (trap || kind !== "page") return trap && asSentence(trap);
    if (isNeverPage(url)) return "Its file name shows that it is not a document.";
    if (depth > MAX_DEPTH) return `It is more than ${MAX_DEPTH} links from the site's first page.`;
    if (sameness > MAX_SAMENESS) {
      return "It lies beyond a long run of pages that differ only in their numbers, as an endless calendar's do.";
    }
    return this.policyFor(candidate)?.refusalOf(url, depth);
  }
}
