import type { Audience, PageTable } from "../page-table.js";
import { WEIGHTS } from "../ranking/weights.js";
import { addressKey, addressPrefix } from "../storage/keys.js";
import type { Profile } from "../storage/segment.js";
import type { SearchRequest } from "../types.js";
import type { Condition } from "./parse.js";

const FILE_TYPES: Record<string, string> = { htm: "html", markdown: "md", text: "txt" };

/** A host and an optional path, however it was typed. A port counts only where it is given. */
function parseSite(text: string, withSubdomains: boolean) {
  const url = URL.parse(`freshet://${text.replace(/^[a-z]+:\/\//i, "").replace(/^\*?\./, "")}`);
  const name = URL.parse(`http://${url?.hostname ?? ""}`)?.hostname;
  const hasHost = (host: string) => {
    const [, own, port] = /^(.*?)(?::(\d+))?$/.exec(host) ?? [];
    const portFits = !url?.port || (port ? port === url.port : url.port === "80" || url.port === "443");
    return portFits && (own === name || (withSubdomains && own.endsWith(`.${name}`)));
  };
  return { hasHost, path: url && url.pathname.length > 1 ? url.pathname + url.search : "" };
}

const primaryLanguage = (tag: string) => tag.toLowerCase().split(/[-_]/)[0];

/** Which pages a search may return, and what it prefers among them. */
export class Filter {
  /** Whether it lets through every page that the caller can see. */
  readonly isOpen: boolean;
  readonly mostPreference: number;
  private readonly profileTests: ((profile: Profile) => boolean)[] = [];
  private readonly slotTests: ((slot: number) => boolean)[] = [];
  /** For each profile met so far: its factor, or 0 where it is filtered out. */
  private readonly preferences: number[] = [];
  private readonly country?: string;

  constructor(
    private readonly table: PageTable,
    private readonly audience: Audience,
    { lang, country, site, from, to, standingAt }: SearchRequest,
    conditions: Condition[],
    urls?: readonly string[],
  ) {
    this.country = country?.toUpperCase();
    if (country) this.profileTests.push((profile) => profile.country === "" || profile.country === this.country);
    if (lang) this.profileTests.push((profile) => profile.language === primaryLanguage(lang));
    if (site) {
      const { hasHost } = parseSite(site, false);
      this.profileTests.push(({ host }) => hasHost(host));
    }
    if (from !== undefined || to !== undefined) this.slotTests.push(this.publishedIn(from, to));
    if (standingAt !== undefined) {
      const isRecent = this.publishedIn(standingAt);
      this.slotTests.push((slot) => !isRecent(slot));
    }
    if (urls) this.slotTests.push(this.under(urls.map(addressKey)));
    // `site:a site:b` means either, since no page could be on both.
    const wanted = (kind: string) => conditions.filter((each) => each.kind === kind && !each.negated);
    for (const kind of new Set(conditions.map((condition) => condition.kind))) {
      const tests = wanted(kind).map((condition) => this.testOf(condition));
      if (tests.length > 0) this.slotTests.push((slot) => tests.some((test) => test(slot)));
    }
    for (const condition of conditions.filter(({ negated }) => negated)) {
      const test = this.testOf(condition);
      this.slotTests.push((slot) => !test(slot));
    }
    this.isOpen = this.profileTests.length + this.slotTests.length === 0;
    this.mostPreference = country ? 1 + WEIGHTS.localCountry : 1;
  }

  passes(slot: number): boolean {
    if (this.table.access[slot] < this.audience) return false;
    if (this.isOpen) return true;
    if (this.preference(slot) === 0) return false;
    for (const test of this.slotTests) if (!test(slot)) return false;
    return true;
  }

  /** The factor for a page's country and speed. */
  preference(slot: number): number {
    const number = this.table.profile[slot];
    this.preferences[number] ??= this.preferenceOf(this.table.profiles[number]);
    return this.preferences[number];
  }

  private preferenceOf(profile: Profile): number {
    if (!this.profileTests.every((test) => test(profile))) return 0;
    const isLocal = profile.country !== "" && profile.country === this.country;
    return (1 - WEIGHTS.slowness * profile.slowness) * (isLocal ? 1 + WEIGHTS.localCountry : 1);
  }

  private testOf(condition: Condition): (slot: number) => boolean {
    if ("time" in condition) {
      return condition.kind === "before"
        ? this.publishedIn(undefined, condition.time - 1)
        : this.publishedIn(condition.time);
    }
    const { kind, value } = condition;
    if (kind === "lang") return this.byProfile(({ language }) => language === primaryLanguage(value));
    if (kind === "filetype") {
      const type = value.toLowerCase().replace(/^\./, "");
      return this.byProfile(({ fileType }) => fileType === (FILE_TYPES[type] ?? type));
    }
    const { hasHost, path } = parseSite(value, true);
    if (!path) return this.byProfile(({ host }) => hasHost(host));
    const hosts = new Set(this.table.profiles.map(({ host }) => host).filter(hasHost));
    return this.under([...hosts].map((host) => addressPrefix(host + path)));
  }

  private byProfile(test: (profile: Profile) => boolean): (slot: number) => boolean {
    const known: boolean[] = [];
    return (slot) => {
      const number = this.table.profile[slot];
      known[number] ??= test(this.table.profiles[number]);
      return known[number];
    };
  }

  private under(prefixes: string[]): (slot: number) => boolean {
    const slots = new Set(prefixes.flatMap((prefix) => this.table.slotsUnder(prefix)));
    return (slot) => slots.has(slot);
  }

  private publishedIn(from = Number.NEGATIVE_INFINITY, to = Number.POSITIVE_INFINITY): (slot: number) => boolean {
    const now = Date.now();
    return (slot) => {
      const time = this.table.publishedBy(slot, now);
      return time !== 0 && time >= from && time <= to;
    };
  }
}
