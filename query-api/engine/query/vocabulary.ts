import { fold } from "../../../text/analysis/fold.js";
import { memo } from "../../../text/analysis/memo.js";
import { stem, stemmerFor } from "../../../text/analysis/stem.js";
import type { Audience, PageTable } from "../page-table.js";
import type { Entry } from "../storage/dictionary.js";
import { stemmerOfKey, stemPrefix, termOfKey } from "../storage/keys.js";
import type { Segment } from "../storage/segment.js";
import { likeliestOf, nearWords } from "./spelling.js";

/** One form of a word in one segment. */
export interface List {
  segment: Segment;
  entry: Entry;
  term: string;
  /** It is the word as typed, accents aside. Only these can make a phrase. */
  exact: boolean;
  /** It is that even with its accents. */
  asTyped: boolean;
}

export interface Postings {
  /** Those of pages come before those of anchors. */
  lists: List[];
  /** Visible pages with the word's commonest form. */
  pages: number;
  /** The sum of that count over all forms, which adds up across slices. A trace where only anchors have the word. */
  frequency: number;
}

const REMEMBERED_WORDS = 16_000;
const TRACE = 2 ** -20;

/** For a folded word and some stemmers: each stem's prefix in the dictionary, and the stemmers that give it. */
const stemsOf = memo(REMEMBERED_WORDS, (wordAndStemmers) => {
  const [word, ...languages] = wordAndStemmers.split("\n");
  const stems = new Map<string, string[]>();
  for (const language of stemmerFor(word, "en") === "en" ? languages : ["en"]) {
    const prefix = stemPrefix(stem(word, language));
    stems.set(prefix, [...(stems.get(prefix) ?? []), stemmerFor(word, language)]);
  }
  return [...stems];
});

/** The index's words as one audience sees them. It remembers its answers, so it lasts only until the index changes. */
export class Vocabulary {
  readonly languages: string[];
  readonly totals: { pages: number; totalLength: number };
  readonly segments: Segment[];
  private readonly stemmers: string;

  constructor(
    readonly table: PageTable,
    readonly audience: Audience,
  ) {
    const { pages, anchors } = table.catalog.shelves;
    this.segments = [...pages.segments.values(), ...anchors.segments.values()];
    this.languages = table.languages(audience);
    this.totals = table.totals[audience];
    this.stemmers = table.stemmers().join("\n");
  }

  /** Every form of a term. A query's language is unknown, so each page is asked for the stem that its own language gives. */
  readonly forms = memo(REMEMBERED_WORDS, (typed): Postings => {
    const folded = fold(typed);
    const lists: List[] = [];
    const stems = stemsOf(`${folded}\n${this.stemmers}`);
    for (const segment of this.segments) {
      for (const [prefix, stemmers] of stems) {
        for (const entry of segment.dictionary.withPrefix(prefix)) {
          if (!stemmers.includes(stemmerOfKey(entry.key))) continue;
          const term = termOfKey(entry.key);
          lists.push({ segment, entry, term, exact: fold(term) === folded, asTyped: term === typed });
        }
      }
    }
    return this.counted(lists);
  });

  /** The postings of a key that is no term. */
  listsOf(key: string): List[] {
    const lists: List[] = [];
    for (const segment of this.segments) {
      const entry = segment.dictionary.get(key);
      if (entry) lists.push({ segment, entry, term: "", exact: true, asTyped: true });
    }
    return lists;
  }

  /** The likeliest word that was meant by one that the index lacks, or "". */
  readonly correction = memo(REMEMBERED_WORDS, (typed) => likeliestOf(fold(typed), nearWords(fold(typed), this)));

  /** How many visible pages have exactly this term. */
  pagesWith(term: string): number {
    return this.counted(this.forms(term).lists.filter((list) => list.term === term)).frequency;
  }

  private counted(lists: List[]): Postings {
    const visible = ({ segment, entry }: List) => this.table.visibleIn(segment, entry, this.audience);
    const byTerm = new Map<string, number>();
    for (const list of lists) {
      if (list.segment.kind === "pages") byTerm.set(list.term, (byTerm.get(list.term) ?? 0) + visible(list));
    }
    const counts = [...byTerm.values()];
    const frequency = counts.reduce((sum, count) => sum + count, 0) || (lists.some(visible) ? TRACE : 0);
    return { lists, pages: Math.max(0, ...counts), frequency };
  }
}
