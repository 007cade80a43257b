import type { PageTable } from "../page-table.js";
import type { Filter } from "../query/filter.js";
import { meets, type Need, type Plan } from "../query/plan.js";
import type { List, Vocabulary } from "../query/vocabulary.js";
import { mostBonus } from "./close-reading.js";
import { anchorStrength, labelStrength, mostStanding, mostStrength, strength } from "./formulas.js";
import { FORM_PARTS, STORED_PARTS, WEIGHTS } from "./weights.js";

const PART = 1 / (STORED_PARTS * FORM_PARTS);
/** Only a page with every word has a match factor of 1. */
const ALMOST = 0.99;
const REMEMBERED_MASKS = 256;

/** Match factors by mask. Searches do not overlap, so they take turns with these. */
const masks = new Int32Array(REMEMBERED_MASKS);
const factors = new Float64Array(REMEMBERED_MASKS);

/**
 * A page's score is `words × match × standing + lead`: the sum over its words, a factor for how much of the query they
 * cover, a factor for the page itself, and a head start for having every word of a short query.
 */
export class Scorer {
  readonly lead: number;
  readonly mostStanding: number;
  /** No page scores more, its lead aside. */
  readonly mostScore: number;
  readonly mostStrength: number;
  /** The needs that some page may meet. A word that no page has costs no page its place. */
  private readonly known: Need[];
  private readonly inverseLength: number;

  constructor(
    private readonly plan: Plan,
    private readonly table: PageTable,
    private readonly filter: Filter,
    statistics: Vocabulary["totals"],
    mostBoost: number,
  ) {
    this.known = plan.needs.filter(({ masks }) => masks.length > 0);
    this.inverseLength = statistics.pages / Math.max(1, statistics.totalLength);
    this.mostStanding = mostStanding() * mostBoost * filter.mostPreference;
    this.mostStrength = mostStrength(plan.manner);
    const mostWords = plan.words.reduce((sum, { weight }) => sum + weight * this.mostStrength, 0);
    this.mostScore = (mostWords + mostBonus(plan)) * this.mostStanding * (1 + WEIGHTS.variety);
    this.lead = this.known.length > 1 && this.known.length <= WEIGHTS.shortQuery ? this.mostScore : 0;
    masks.fill(-1);
  }

  /** In `FORM_PARTS`. */
  weightOf({ asTyped, exact }: List): number {
    if (exact) return asTyped ? FORM_PARTS : FORM_PARTS - 1;
    return Math.min(FORM_PARTS - 1, Math.round(FORM_PARTS * this.plan.manner.otherForm));
  }

  /** From a word's stored weights on a page, summed over its forms. */
  strength(slot: number, text: number, label: number, anchor: number): number {
    return strength(
      text * PART,
      label * PART,
      anchor * PART,
      this.table.length[slot] * this.inverseLength,
      this.plan.manner,
    );
  }

  /** What a stored label or anchor weight can add to a strength. With several, the sum of these is no less. */
  mostOfLabel(weight: number, isAnchor: boolean): number {
    const { manner } = this.plan;
    return isAnchor ? anchorStrength(weight / STORED_PARTS, manner) : labelStrength(weight / STORED_PARTS, manner);
  }

  /** 1 for a page that meets every need that can be met, and 0 for one that is no match. */
  matchFactor(mask: number): number {
    const at = (mask ^ (mask >> 8) ^ (mask >> 16) ^ (mask >> 22)) & (REMEMBERED_MASKS - 1);
    if (masks[at] !== mask) {
      masks[at] = mask;
      factors[at] = this.factorOf(mask);
    }
    return factors[at];
  }

  private factorOf(mask: number): number {
    const { needs, manner } = this.plan;
    if (needs.length > 0 && this.known.length === 0) return 0;
    for (const need of needs) if (need.required && !meets(need, mask)) return 0;
    const share = shareMet(this.known, mask);
    return !manner.prefersComplete && share > 0 && share < 1 ? ALMOST : share;
  }

  standing(slot: number): number {
    return this.table.factor[slot] * this.filter.preference(slot);
  }

  /** The lowest score that the bonus for variety can lift to this one. */
  nearly(score: number): number {
    const lead = score >= this.lead ? this.lead : 0;
    return lead + (score - lead) / (1 + WEIGHTS.variety);
  }

  /** It never falls when `words`, `mask` or `standing` grows, which is what lets the merge bound it. */
  score(words: number, mask: number, standing: number): number {
    const factor = this.matchFactor(mask);
    return words * factor * standing + (factor === 1 ? this.lead : 0);
  }
}

export function shareMet(needs: Need[], mask: number): number {
  let met = 0;
  let all = 0;
  for (const need of needs) {
    all += need.weight;
    if (meets(need, mask)) met += need.weight;
  }
  return needs.length === 0 ? 1 : met / all;
}
