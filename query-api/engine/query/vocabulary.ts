import { fold } from "../../../text/analysis/fold.js";
import { memo } from "../../../text/analysis/memo.js";
import { stem, stemmerFor } from "../../../text/analysis/stem.js";
import type { Audience, PageTable } from "../page-table.js";
import { FORM_PARTS, WEIGHTS } from "../ranking/weights.js";
import type { Entry } from "../storage/dictionary.js";
import { nameKey, stemmerOfKey, stemPrefix, termOfKey } from "../storage/keys.js";
import type { Segment } from "../storage/segment.js";
import { bestCorrection } from "./spelling.js";

/** One form of a word in one segment. */
export interface List {
  segment: Segment;
  entry: Entry;
  term: string;
  /** It is the word as typed, accents aside. Only these can make a phrase. */
  exact: boolean;
  /** In `FORM_PARTS`. */
  weight: number;
}

export interface Postings {
  lists: List[];
  /** Visible pages with the word's commonest form. 1 where only anchors have it, and 0 where nothing does. */
  pages: number;
}

const REMEMBERED_WORDS = 10_000;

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
  readonly segments: Segment[];
  private readonly stemmers: string;

  constructor(
    readonly table: PageTable,
    readonly audience: Audience,
  ) {
    const { pages, anchors } = table.catalog.shelves;
    this.segments = [...pages.segments.values(), ...anchors.segments.values()];
    this.languages = table.languages(audience);
    this.stemmers = table.stemmers().join("\n");
  }

  /** Every form of a term. A query's language is unknown, so each page is asked for the stem that its own language gives. */
  readonly forms = memo(REMEMBERED_WORDS, (typed): Postings => {
    const folded = fold(typed);
    const lists: List[] = [];
    for (const [prefix, stemmers] of stemsOf(`${folded}\n${this.stemmers}`)) {
      for (const segment of this.segments) {
        for (const entry of segment.dictionary.withPrefix(prefix)) {
          if (!stemmers.includes(stemmerOfKey(entry.key))) continue;
          const term = termOfKey(entry.key);
          const exact = fold(term) === folded;
          const weight =
            term === typed ? FORM_PARTS : exact ? FORM_PARTS - 1 : Math.round(FORM_PARTS * WEIGHTS.otherForm);
          lists.push({ segment, entry, term, exact, weight });
        }
      }
    }
    return this.counted(lists);
  });

  /** The pages that have these folded words as their whole title, or as the whole text of an anchor. */
  named(words: string[]): Postings {
    const key = nameKey(words);
    const lists: List[] = [];
    for (const segment of this.segments) {
      const entry = segment.dictionary.get(key);
      if (entry) lists.push({ segment, entry, term: "", exact: true, weight: FORM_PARTS });
    }
    return { lists, pages: 0 };
  }

  /** The likeliest word that was meant by one that the index lacks, or "". */
  readonly correction = memo(REMEMBERED_WORDS, (typed) => bestCorrection(fold(typed), this));

  /** How many visible pages have exactly this term. */
  pagesWith(term: string): number {
    return this.counted(this.forms(term).lists.filter((list) => list.term === term)).pages;
  }

  private counted(lists: List[]): Postings {
    const visible = ({ segment, entry }: List) => this.table.visibleIn(segment, entry, this.audience);
    const byTerm = new Map<string, number>();
    for (const list of lists) {
      if (list.segment.kind === "pages") byTerm.set(list.term, (byTerm.get(list.term) ?? 0) + visible(list));
    }
    return { lists, pages: Math.max(0, ...byTerm.values()) || (lists.some(visible) ? 1 : 0) };
  }
}
