import type { PageTable } from "../page-table.js";
import type { Filter } from "../query/filter.js";
import { meets, type Need, type Plan } from "../query/plan.js";
import type { Statistics } from "../types.js";
import { mostBonus } from "./close-reading.js";
import { mostStanding, mostStrength, strength } from "./formulas.js";
import { FORM_PARTS, STORED_PARTS, WEIGHTS } from "./weights.js";

const PARTS = STORED_PARTS * FORM_PARTS;
const REMEMBERED_MASKS = 251;

/**
 * A page's score is `words × match × standing + lead`: the sum over its words, a factor for how much of the query they
 * cover, a factor for the page itself, and a head start for having every word of a short query.
 */
export class Scorer {
  readonly lead: number;
  readonly mostStanding: number;
  /** The needs that some page may meet. A word that no page has costs no page its place. */
  private readonly known: Need[];
  private readonly inverseLength: number;
  private readonly masks = new Array<number>(REMEMBERED_MASKS).fill(-1);
  private readonly factors = new Array<number>(REMEMBERED_MASKS).fill(0);

  constructor(
    private readonly plan: Plan,
    private readonly table: PageTable,
    private readonly filter: Filter,
    statistics: Pick<Statistics, "pages" | "totalLength">,
    mostBoost: number,
  ) {
    this.known = plan.needs.filter(({ masks }) => masks.length > 0);
    this.inverseLength = statistics.pages / Math.max(1, statistics.totalLength);
    this.mostStanding = mostStanding() * mostBoost * filter.mostPreference;
    const mostWords = plan.words.reduce((sum, { weight }) => sum + weight * mostStrength(), 0);
    const isShort = this.known.length > 1 && this.known.length <= WEIGHTS.shortQuery;
    this.lead = isShort ? (mostWords + mostBonus(plan.steps)) * this.mostStanding * (1 + WEIGHTS.variety) : 0;
  }

  /** From a word's stored weights on a page, summed over its forms. */
  strength(slot: number, text: number, label: number, anchor: number): number {
    return strength(text / PARTS, label / PARTS, anchor / PARTS, this.table.length[slot] * this.inverseLength);
  }

  /** 1 for a page that meets every need that can be met, and 0 for one that is no match. */
  matchFactor(mask: number): number {
    const at = mask % REMEMBERED_MASKS;
    if (this.masks[at] !== mask) {
      this.masks[at] = mask;
      const lacksRequired = this.plan.needs.some((need) => need.required && !meets(need, mask));
      this.factors[at] = lacksRequired ? 0 : shareMet(this.known, mask) ** WEIGHTS.completeness;
    }
    return this.factors[at];
  }

  standing(slot: number): number {
    return this.table.standing[slot] * this.table.boost[slot] * this.filter.preference(slot);
  }

  /** It never falls when `words`, `mask` or `standing` grows, which is what lets the merge bound it. */
  score(words: number, mask: number, standing: number): number {
    const factor = this.matchFactor(mask);
    return words * factor * standing + (factor === 1 ? this.lead : 0);
  }
}

export function shareMet(needs: Need[], mask: number): number {
  let [met, all] = [0, 0];
  for (const need of needs) {
    all += need.weight;
    if (meets(need, mask)) met += need.weight;
  }
  return needs.length === 0 ? 1 : met / all;
}
