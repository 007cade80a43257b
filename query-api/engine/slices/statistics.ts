import { addTo, sum } from "../../../platform/groups.js";
import { fold } from "../../../text/analysis/fold.js";
import { likeliestOf, nearWords } from "../query/spelling.js";
import { type Postings, Vocabulary } from "../query/vocabulary.js";

type Counts = Record<string, number>;

/** What a query's plan and scores depend on beyond a page itself. Those of an index's slices add up. */
export interface Statistics {
  pages: number;
  totalLength: number;
  languages: string[];
  /** By term. */
  frequencies: Counts;
  /** For each word that no page has, the words near it and their frequencies. */
  near: Record<string, Counts>;
}

export const NO_STATISTICS: Statistics = { pages: 0, totalLength: 0, languages: [], frequencies: {}, near: {} };

function merged<Value>(parts: Record<string, Value>[], merge: (values: Value[]) => Value): Record<string, Value> {
  const byKey = new Map<string, Value[]>();
  for (const [key, value] of parts.flatMap(Object.entries)) addTo(byKey, key, value);
  return Object.fromEntries([...byKey].map(([key, values]) => [key, merge(values)]));
}

export const summed = (parts: Counts[]): Counts => merged(parts, sum);

/** What is known once every slice has told its share of what was lacking. */
export const pooled = (known: Statistics, shares: Statistics[]): Statistics => ({
  pages: sum(shares.map(({ pages }) => pages)),
  totalLength: sum(shares.map(({ totalLength }) => totalLength)),
  languages: [...new Set(shares.flatMap(({ languages }) => languages))].sort(),
  frequencies: { ...known.frequencies, ...summed(shares.map(({ frequencies }) => frequencies)) },
  near: {
    ...known.near,
    ...merged(
      shares.map(({ near }) => near),
      summed,
    ),
  },
});

/**
 * A slice's own postings, with the whole index's statistics. Where those are not known yet it makes the same guess on
 * every slice, so that all ask the same questions, and notes its own share of the answer.
 */
export class PooledVocabulary extends Vocabulary {
  override readonly languages: string[];
  override readonly totals: Vocabulary["totals"];
  private readonly frequencies = new Map<string, number>();
  private readonly near = new Map<string, Counts>();

  constructor(
    private readonly own: Vocabulary,
    private readonly known: Statistics,
  ) {
    super(own.table, own.audience);
    this.languages = known.languages;
    this.totals = known;
  }

  override readonly forms = (term: string): Postings => {
    const postings = this.own.forms(term);
    const isKnown = Object.hasOwn(this.known.frequencies, term);
    if (!isKnown) this.frequencies.set(term, postings.frequency);
    return { ...postings, frequency: isKnown ? this.known.frequencies[term] : 1 };
  };

  override readonly correction = (typed: string): string => {
    const word = fold(typed);
    if (Object.hasOwn(this.known.near, word)) return likeliestOf(word, Object.entries(this.known.near[word]));
    this.near.set(word, Object.fromEntries(nearWords(word, this.own)));
    return "";
  };

  /** Nothing once no guess was needed. */
  share(): Statistics | undefined {
    if (this.frequencies.size + this.near.size === 0) return undefined;
    const { pages, totalLength } = this.own.totals;
    const [frequencies, near] = [Object.fromEntries(this.frequencies), Object.fromEntries(this.near)];
    return { pages, totalLength, languages: this.own.languages, frequencies, near };
  }
}
