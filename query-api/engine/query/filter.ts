import { primaryLanguage } from "../../../text/language-codes.js";
import type { Audience, PageTable } from "../page-table.js";
import { WEIGHTS } from "../ranking/weights.js";
import { addressPrefix } from "../storage/keys.js";
import type { Profile } from "../storage/segment.js";
import type { SearchRequest } from "../types.js";
import type { Condition } from "./parse.js";

const FILE_TYPES: Record<string, string> = { htm: "html", markdown: "md", text: "txt" };

/** A host and an optional path, however it was typed. A port counts only where it is given. */
function parseSite(text: string, withSubdomains: boolean) {
  const url = URL.parse(`freshet://${text.replace(/^[a-z]+:\/\//i, "").replace(/^\*?\./, "")}`);
  const name = URL.parse(`http://${url?.hostname ?? ""}`)?.hostname;
  const hasHost = (host: string) => {
    if (!name || !host.includes(name)) return false;
    const [, own, port] = /^(.*?)(?::(\d+))?$/.exec(host) ?? [];
    const portFits = !url?.port || (port ? port === url.port : url.port === "80" || url.port === "443");
    return portFits && (own === name || (withSubdomains && own.endsWith(`.${name}`)));
  };
  return { hasHost, path: url && url.pathname.length > 1 ? url.pathname + url.search : "" };
}

function among(slots: number[]): (slot: number) => boolean {
  const members = new Set(slots);
  return (slot) => members.has(slot);
}

/** Which pages a search may return, and what it prefers among them. */
export class Filter {
  /** Whether it lets through every page that the caller can see. */
  isOpen: boolean;
  readonly mostPreference: number;
  private readonly slotTests: ((slot: number) => boolean)[] = [];
  /** False while pages with one profile all pass or all fail. */
  private tellsPagesApart = false;
  private readonly country?: string;

  constructor(
    private readonly table: PageTable,
    readonly audience: Audience,
    { lang, country, site, from, to, standingAt }: SearchRequest,
    conditions: Condition[],
  ) {
    this.country = country?.toUpperCase();
    if (country)
      this.slotTests.push(this.byProfile((profile) => profile.country === "" || profile.country === this.country));
    if (lang) this.slotTests.push(this.testOf({ kind: "lang", value: lang, negated: false }));
    if (site) this.slotTests.push(this.onSite(site, false));
    if (from !== undefined || to !== undefined) this.slotTests.push(this.publishedIn(from, to));
    if (standingAt !== undefined) {
      const isRecent = this.publishedIn(standingAt);
      this.slotTests.push((slot) => !isRecent(slot));
    }
    if (conditions.length > 0) this.addConditions(conditions);
    this.isOpen = this.slotTests.length === 0;
    this.mostPreference = country ? 1 + WEIGHTS.localCountry : 1;
  }

  private addConditions(conditions: Condition[]): void {
    // `site:a site:b` means either, since no page could be on both.
    const wanted = (kind: string) => conditions.filter((each) => each.kind === kind && !each.negated);
    for (const kind of new Set(conditions.map((condition) => condition.kind))) {
      const tests = wanted(kind).map((condition) => this.testOf(condition));
      if (tests.length > 0) this.slotTests.push((slot) => tests.some((test) => test(slot)));
    }
    for (const condition of conditions.filter(({ negated }) => negated)) {
      const test = this.testOf(condition);
      this.slotTests.push((slot) => !test(slot));
      if ("time" in condition) this.slotTests.push(this.publishedIn());
    }
  }

  require(test: (slot: number) => boolean): void {
    this.slotTests.push(test);
    this.isOpen = false;
    this.tellsPagesApart = true;
  }

  passes(slot: number): boolean {
    if (this.table.access[slot] < this.audience) return false;
    if (this.isOpen) return true;
    for (let at = 0; at < this.slotTests.length; at++) if (!this.slotTests[at](slot)) return false;
    return true;
  }

  /** The pages that pass, unless they are more than `most`. */
  slotsUpTo(most: number): number[] | undefined {
    const slots: number[] = [];
    const { profile, profiles, access } = this.table;
    const ruledOut = new Uint8Array(profiles.length);
    for (let slot = 0, end = this.table.slots; slot < end; slot++) {
      if (ruledOut[profile[slot]] !== 0) continue;
      if (!this.passes(slot)) ruledOut[profile[slot]] = Number(!this.tellsPagesApart && access[slot] >= this.audience);
      else if (slots.push(slot) > most) return undefined;
    }
    return slots;
  }

  /** The factor for a page's country. */
  preference(slot: number): number {
    const { country, table } = this;
    return country && table.profiles[table.profile[slot]].country === country ? this.mostPreference : 1;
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
    return this.onSite(value, true);
  }

  private onSite(site: string, withSubdomains: boolean): (slot: number) => boolean {
    const { hasHost, path } = parseSite(site, withSubdomains);
    if (!path) return this.byProfile(({ host }) => hasHost(host));
    this.tellsPagesApart = true;
    const hosts = new Set(this.table.profiles.map(({ host }) => host).filter(hasHost));
    return among([...hosts].flatMap((host) => this.table.slotsUnder(addressPrefix(host + path))));
  }

  private byProfile(test: (profile: Profile) => boolean): (slot: number) => boolean {
    const { table } = this;
    // 0 until a page with the profile is met.
    const verdicts = new Int8Array(table.profiles.length);
    return (slot) => {
      const number = table.profile[slot];
      if (verdicts[number] === 0) verdicts[number] = test(table.profiles[number]) ? 1 : -1;
      return verdicts[number] > 0;
    };
  }

  private publishedIn(from = Number.NEGATIVE_INFINITY, to = Number.POSITIVE_INFINITY): (slot: number) => boolean {
    const now = Date.now();
    this.tellsPagesApart = true;
    return (slot) => {
      const time = this.table.publishedBy(slot, now);
      return time !== 0 && time >= from && time <= to;
    };
  }
}
