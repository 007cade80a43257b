import type { SearchSettings } from "../../schemas/settings/search.js";
import { latinStemmerOf } from "../../text/analysis/stem.js";
import { Cells, DOUBLES, FACTOR, LENGTH } from "./cells.js";
import { boostedRows } from "./ranking/boosts.js";
import { standingFactor } from "./ranking/formulas.js";
import { WEIGHTS } from "./ranking/weights.js";
import { withRoom } from "./storage/bytes.js";
import type { Catalog, Opened } from "./storage/catalog.js";
import { Codebook } from "./storage/codebook.js";
import type { Entry } from "./storage/dictionary.js";
import { END, type Extent } from "./storage/postings.js";
import { PAGE_ROW, type Profile, RANK_ROW, ROW, ROW_WIDTH, type Segment } from "./storage/segment.js";
import { StoredPage } from "./storage/stored-page.js";

/** A page is visible to a caller when its `access` is at least the caller's audience. */
export const PRIVILEGED = 1;
export const PUBLIC = 2;
export type Audience = typeof PRIVILEGED | typeof PUBLIC;

const MOST_REMEMBERED_COUNTS = 20_000;

/** What one audience sees of one segment. */
interface View {
  rows: number;
  /** For postings that were counted since it last changed, by where they start: how many are visible. */
  counts: Map<number, number[]>;
}

class Totals {
  pages = 0;
  totalLength = 0;
  readonly pagesByLanguage = new Map<string, number>();
  readonly views = new WeakMap<Segment, View>();
}

/** What filters and scores need of every page, in arrays by slot. It changes only between searches. */
export class PageTable {
  slots = 0;
  /** No page's factor has been higher. */
  mostFactor = 0;
  access = new Uint8Array(0);
  readonly cells = new Cells();
  publishedAt = new Float64Array(0);
  /** The URL's id, as far as a double holds it. It breaks ties. */
  id = new Float64Array(0);
  /** An index into `profiles`. 0 stands for a page that has not arrived. */
  profile = new Int32Array(0);
  /** Link rank, trust and spam as one factor, and the operator's factor. Both are 1 unless a record says otherwise. */
  standing = new Float32Array(0);
  boost = new Float32Array(0);
  /** Below 1 for a page that takes seconds to load. */
  speed = new Float32Array(0);
  readonly profiles: Profile[] = [
    { host: "", language: "", country: "", fileType: "", slowness: 0, restricted: false, removed: true },
  ];
  readonly codebook = new Codebook();
  private duplicate = new Uint8Array(0);
  private readonly profileNumbers = new Map<string, number>();
  private readonly storedStarts = new WeakMap<Segment, Int32Array>();
  readonly totals = { [PRIVILEGED]: new Totals(), [PUBLIC]: new Totals() };

  constructor(
    readonly catalog: Catalog,
    private readonly boosts: SearchSettings["boosts"],
  ) {}

  add(opened: Opened): void {
    const { segment, table } = opened;
    const slots = segment.slots.map((_, row) => table[row * ROW_WIDTH + ROW.slot]);
    this.grow(slots.reduce((most, slot) => Math.max(most, slot + 1), this.slots));
    if (segment.kind === "pages") {
      const boosts = boostedRows(segment, this.boosts);
      this.codebook.learn(opened.symbols);
      for (const slot of slots) this.hide(slot);
      this.catalog.add(opened);
      this.takePages(opened, boosts);
      for (const slot of slots) this.show(slot);
    } else {
      this.catalog.add(opened);
      if (segment.kind === "ranks") this.takeRanks(opened);
    }
    for (const slot of slots) {
      const factor = this.standing[slot] * this.boost[slot] * this.speed[slot];
      this.cells.doubles[DOUBLES * slot + FACTOR] = factor;
      this.mostFactor = Math.max(this.mostFactor, factor);
    }
  }

  private grow(slots: number): void {
    this.access = withRoom(this.access, slots);
    this.cells.grow(slots);
    this.publishedAt = withRoom(this.publishedAt, slots);
    this.id = withRoom(this.id, slots);
    this.profile = withRoom(this.profile, slots);
    this.duplicate = withRoom(this.duplicate, slots);
    this.standing = withRoom(this.standing, slots).fill(1, this.slots, slots);
    this.boost = withRoom(this.boost, slots);
    this.speed = withRoom(this.speed, slots);
    this.slots = slots;
  }

  private takePages({ segment, table }: Opened, boosts: Map<number, number>): void {
    const profiles = segment.profiles.map((json) => {
      if (!this.profileNumbers.has(json)) this.profileNumbers.set(json, this.profiles.push(JSON.parse(json)) - 1);
      return this.profileNumbers.get(json) as number;
    });
    const starts = new Int32Array(segment.slots.length + 1);
    this.storedStarts.set(segment, starts);
    for (let row = 0, at = 0; row < segment.slots.length; row++, at += ROW_WIDTH) {
      starts[row + 1] = starts[row] + table[at + PAGE_ROW.storedBytes];
      const slot = segment.slots[row];
      if (slot < 0) continue;
      this.profile[slot] = profiles[table[at + PAGE_ROW.profile]];
      this.cells.doubles[DOUBLES * slot + LENGTH] = table[at + PAGE_ROW.length];
      this.publishedAt[slot] = table[at + PAGE_ROW.publishedAt];
      this.id[slot] = table[at + ROW.idHigh] * 2 ** 32 + table[at + ROW.idLow];
      this.speed[slot] = 1 - WEIGHTS.slowness * this.profiles[this.profile[slot]].slowness;
      this.boost[slot] = boosts.get(row) ?? 1;
    }
  }

  private takeRanks({ segment, table }: Opened): void {
    for (let row = 0, at = 0; row < segment.slots.length; row++, at += ROW_WIDTH) {
      const slot = segment.slots[row];
      if (slot < 0) continue;
      this.standing[slot] = standingFactor(
        table[at + RANK_ROW.authority],
        table[at + RANK_ROW.trust],
        table[at + RANK_ROW.spam],
      );
      if (this.duplicate[slot] === table[at + RANK_ROW.duplicate]) continue;
      this.hide(slot);
      this.duplicate[slot] = table[at + RANK_ROW.duplicate];
      this.show(slot);
    }
  }

  /** Takes a page out of the totals before it changes. Doing so twice does no harm. */
  private hide(slot: number): void {
    this.count(slot, -1);
    this.access[slot] = 0;
  }

  private show(slot: number): void {
    if (this.access[slot] !== 0) return;
    const { restricted, removed } = this.profiles[this.profile[slot]];
    this.access[slot] = removed || this.duplicate[slot] ? 0 : restricted ? PRIVILEGED : PUBLIC;
    this.count(slot, 1);
  }

  private count(slot: number, sign: 1 | -1): void {
    if (this.access[slot] === 0) return;
    const segment = this.catalog.shelves.pages.segmentOf(slot) as Segment;
    const { language } = this.profiles[this.profile[slot]];
    for (let audience = this.access[slot]; audience > 0; audience--) {
      const totals = this.totals[audience as Audience];
      totals.pages += sign;
      totals.totalLength += sign * this.cells.doubles[DOUBLES * slot + LENGTH];
      totals.pagesByLanguage.set(language, (totals.pagesByLanguage.get(language) ?? 0) + sign);
      const view = this.viewOf(segment, audience as Audience);
      view.rows += sign;
      if (view.counts.size > 0) view.counts.clear();
    }
  }

  private viewOf(segment: Segment, audience: Audience): View {
    const { views } = this.totals[audience];
    let view = views.get(segment);
    if (!view) {
      view = { rows: 0, counts: new Map() };
      views.set(segment, view);
    }
    return view;
  }

  /**
   * For each form of a list, how many pages that an audience can see have it. Replaced, removed and hidden pages never
   * count, so scores do not depend on which merges have run.
   */
  visibleIn(segment: Segment, entry: Entry, audience: Audience): number[] {
    const view = this.viewOf(segment, audience);
    if (view.rows === segment.slots.length) return entry.pages;
    let counts = view.counts.get(entry.start);
    if (counts) return counts;
    counts = new Array<number>(entry.pages.length).fill(0);
    for (const cursor = segment.cursor(entry); cursor.next() !== END; ) {
      const slot = segment.slots[cursor.row];
      if (slot >= 0 && this.access[slot] >= audience) counts[cursor.form]++;
    }
    if (view.counts.size >= MOST_REMEMBERED_COUNTS) view.counts.clear();
    if (entry.skips > 0) view.counts.set(entry.start, counts);
    return counts;
  }

  /** Whether a list has a page that an audience can see, in any form or in one. */
  hasVisible(segment: Segment, extent: Extent, audience: Audience, form?: number): boolean {
    for (const cursor = segment.cursor(extent); cursor.next() !== END; ) {
      const slot = segment.slots[cursor.row];
      if (slot >= 0 && this.access[slot] >= audience && (form === undefined || cursor.form === form)) return true;
    }
    return false;
  }

  languages(audience: Audience): string[] {
    const counts = [...this.totals[audience].pagesByLanguage];
    return counts
      .filter(([, pages]) => pages > 0)
      .map(([language]) => language)
      .sort();
  }

  stemmers(): string[] {
    return [...new Set(["en", ...this.languages(PRIVILEGED).map(latinStemmerOf)])].sort();
  }

  hostOf(slot: number): string {
    return this.profiles[this.profile[slot]].host;
  }

  /** A page's publication time, or 0 where it is unknown or still to come. */
  publishedBy(slot: number, now: number): number {
    return this.publishedAt[slot] <= now ? this.publishedAt[slot] : 0;
  }

  stored(slot: number): StoredPage {
    const { pages } = this.catalog.shelves;
    const segment = pages.segmentOf(slot) as Segment;
    return new StoredPage(segment.file, (this.storedStarts.get(segment) as Int32Array)[pages.rowOf(slot)]);
  }

  /** The slots of the live pages under the keys that start with `prefix`. */
  slotsUnder(prefix: string, mostKeys?: number): number[] {
    const slots: number[] = [];
    for (const segment of this.catalog.shelves.pages.segments.values()) {
      for (const entry of segment.dictionary.withPrefix(prefix, mostKeys)) {
        for (const row of segment.rowsOf(entry)) if (segment.slots[row] >= 0) slots.push(segment.slots[row]);
      }
    }
    return slots;
  }
}
