import { DOUBLES, FACTOR } from "../cells.js";
import type { PageTable } from "../page-table.js";
import type { Filter } from "../query/filter.js";
import { meets, type Need, type Plan } from "../query/plan.js";
import { LIKENESS, type List, type Vocabulary } from "../query/vocabulary.js";
import { batchParts } from "../storage/postings.js";
import { mostBonus } from "./close-reading.js";
import { mostStanding, saturate } from "./formulas.js";
import { FORM_PARTS, STORED_PARTS, WEIGHTS } from "./weights.js";

/** One plain mention of a word as it was typed, in the units of a batch. */
const MENTION = STORED_PARTS * FORM_PARTS;
/** Only a page with every word has a match factor of 1. */
const ALMOST = 0.99;
const REMEMBERED_MASKS = 256;

/** Match factors by mask. Searches do not overlap, so they take turns with these. */
const masks = new Int32Array(REMEMBERED_MASKS);
const factors = new Float64Array(REMEMBERED_MASKS);
const leads = new Float64Array(REMEMBERED_MASKS);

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
  /** A word's weight in the text gives half of the most when it is the first plus the second for each unit of length. */
  private readonly halfAtLeast = MENTION * WEIGHTS.saturation * (1 - WEIGHTS.lengthEffect);
  readonly halfByLength: number;
  private readonly labelHalf = MENTION * WEIGHTS.labelSaturation;
  private readonly mostOfLabel: number;
  private readonly otherFormParts: number;

  constructor(
    private readonly plan: Plan,
    private readonly table: PageTable,
    private readonly filter: Filter,
    statistics: Vocabulary["totals"],
    mostBoost: number,
  ) {
    this.known = plan.needs.filter(({ masks }) => masks.length > 0);
    const inverseLength = statistics.pages / Math.max(1, statistics.totalLength);
    this.halfByLength = MENTION * WEIGHTS.saturation * WEIGHTS.lengthEffect * inverseLength;
    this.otherFormParts = Math.min(FORM_PARTS - 1, Math.round(FORM_PARTS * plan.manner.otherForm));
    this.mostOfLabel = plan.manner.label;
    this.mostStanding = table.mostFactor * filter.mostPreference;
    this.mostStrength = 1 + plan.manner.label + plan.manner.anchor;
    const mostWords = plan.words.reduce((sum, { weight }) => sum + weight * this.mostStrength, 0);
    // Not by this index's own pages, since all slices must give the same lead.
    const mostAnywhere = mostStanding() * mostBoost * filter.mostPreference;
    this.mostScore = (mostWords + mostBonus(plan)) * mostAnywhere * (1 + WEIGHTS.variety);
    this.lead = this.known.length > 1 && this.known.length <= WEIGHTS.shortQuery ? this.mostScore : 0;
    masks.fill(0);
    this.remember(0, 0);
  }

  /** Sets what each form of a list counts for in a batch, in `FORM_PARTS`. */
  weighForms({ likeness }: List): void {
    for (let form = Math.min(likeness.length, batchParts.length) - 1; form >= 0; form--) {
      const own = likeness[form];
      batchParts[form] =
        own === LIKENESS.otherForm ? this.otherFormParts : FORM_PARTS - Number(own !== LIKENESS.asTyped);
    }
  }

  // How well a page has a word is the sum of these three. The first is BM25's.

  ofText(text: number, length: number): number {
    return saturate(text, this.halfAtLeast + this.halfByLength * length);
  }

  ofLabel(label: number): number {
    return this.mostOfLabel * saturate(label, this.labelHalf);
  }

  ofAnchor(anchor: number, text: number, length: number): number {
    const asText = this.ofText(text + WEIGHTS.anchorAsText * anchor, length) - this.ofText(text, length);
    return asText + this.plan.manner.anchor * saturate(anchor, MENTION * WEIGHTS.anchorSaturation);
  }

  /** 1 for a page that meets every need that can be met, and 0 for one that is no match. */
  matchFactor(mask: number): number {
    return factors[this.placeOf(mask)];
  }

  private placeOf(mask: number): number {
    const at = Math.imul(mask, 0x9e3779b1) >>> 24;
    if (masks[at] !== mask) this.remember(at, mask);
    return at;
  }

  private remember(at: number, mask: number): void {
    masks[at] = mask;
    factors[at] = mask < 0 ? 0 : this.factorOf(mask);
    leads[at] = factors[at] === 1 ? this.lead : 0;
  }

  private factorOf(mask: number): number {
    const { needs, manner } = this.plan;
    if (needs.length > 0 && this.known.length === 0) return 0;
    for (const need of needs) if (need.required && !meets(need, mask)) return 0;
    const share = shareMet(this.known, mask);
    return !manner.prefersComplete && share > 0 && share < 1 ? ALMOST : share;
  }

  standing(slot: number): number {
    return this.table.cells.doubles[DOUBLES * slot + FACTOR] * this.filter.preference(slot);
  }

  /** The lowest score that the bonus for variety can lift to this one. */
  nearly(score: number): number {
    const lead = score >= this.lead ? this.lead : 0;
    return lead + (score - lead) / (1 + WEIGHTS.variety);
  }

  /** It never falls when `words`, `mask` or `standing` grows, which is what lets the merge bound it. */
  score(words: number, mask: number, standing: number): number {
    const at = this.placeOf(mask);
    return words * factors[at] * standing + leads[at];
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
