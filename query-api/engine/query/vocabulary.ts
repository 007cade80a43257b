import { fold } from "../../../text/analysis/fold.js";
import { memo } from "../../../text/analysis/memo.js";
import { stem, stemmerFor } from "../../../text/analysis/stem.js";
import { hashOfTerm } from "../../../text/analysis/terms.js";
import type { Audience, PageTable } from "../page-table.js";
import type { Entry } from "../storage/dictionary.js";
import { stemmerOfKey, stemPrefix, termOfKey } from "../storage/keys.js";
import type { Extent } from "../storage/postings.js";
import type { Segment } from "../storage/segment.js";
import { likeliestOf, nearWords } from "./spelling.js";

/** How near a form is to the word that was typed. Only the word itself, accents aside, can make a phrase. */
export const LIKENESS = { otherForm: 0, otherAccents: 1, asTyped: 2 };

/** A word's forms in one segment, on the pages of one language. No page is in two of a word's lists of a kind. */
export interface List extends Extent {
  segment: Segment;
  postings: number;
  /** By form. */
  likeness: number[];
}

export interface Postings {
  /** Those of pages come before those of anchors, and in a segment the longest comes first. */
  lists: List[];
  /** Of its forms, for marking them. */
  hashes: number[];
  /** Visible pages with the very form that was typed, and with the commonest. */
  pagesAsTyped: number;
  pages: number;
  /** The sum of that count over all forms, which adds up across slices. A trace where only anchors have the word. */
  frequency: number;
}

const REMEMBERED_WORDS = 16_000;
const TRACE = 2 ** -20;
const ONLY_AS_TYPED = [LIKENESS.asTyped];
const NOWHERE: Postings = { lists: [], hashes: [], pages: 0, pagesAsTyped: 0, frequency: 0 };

function listOf(segment: Segment, entry: Entry, likeness: number[]): List {
  const { start, skips, postingsBytes, positionsBytes, pages } = entry;
  return { segment, start, skips, postingsBytes, positionsBytes, likeness, postings: pages.reduce((a, b) => a + b) };
}

/** For a folded word and some stemmers: each stem's prefix in the dictionary, and the stemmers that give it. */
function stemsOf(word: string, languages: string[]): [string, string[]][] {
  const stems = new Map<string, string[]>();
  for (const language of stemmerFor(word, "en") === "en" ? languages : ["en"]) {
    const prefix = stemPrefix(stem(word, language));
    stems.set(prefix, [...(stems.get(prefix) ?? []), stemmerFor(word, language)]);
  }
  return [...stems];
}

/** Stemming a word for a dozen languages costs as much as a search, so that is remembered through changes of the index. */
const stemsFor = memo(4, (languages) => memo(REMEMBERED_WORDS, (word) => stemsOf(word, languages.split(" "))));

/** The index's words as one audience sees them. It remembers its answers, so it lasts only until the index changes. */
export class Vocabulary {
  readonly languages: string[];
  readonly totals: { pages: number; totalLength: number };
  readonly segments: Segment[];
  private readonly stemsOf: (word: string) => [string, string[]][];

  constructor(
    readonly table: PageTable,
    readonly audience: Audience,
  ) {
    const { pages, anchors } = table.catalog.shelves;
    this.segments = [...pages.segments.values(), ...anchors.segments.values()];
    this.languages = table.languages(audience);
    this.totals = table.totals[audience];
    this.stemsOf = stemsFor(table.stemmers().join(" "));
  }

  /** Every form of a term. A query's language is unknown, so each page is asked for the stem that its own language gives. */
  readonly forms = memo(REMEMBERED_WORDS, (typed): Postings => {
    const folded = fold(typed);
    const likenessOf = (term: string) =>
      term === typed ? LIKENESS.asTyped : fold(term) === folded ? LIKENESS.otherAccents : LIKENESS.otherForm;
    const lists: List[] = [];
    const pagesByTerm = new Map<string, number>();
    let isVisible = false;
    for (const segment of this.segments) {
      for (const entry of this.entriesIn(segment, folded)) {
        const terms = entry.keys.map(termOfKey);
        lists.push(listOf(segment, entry, terms.map(likenessOf)));
        const visible = segment.kind === "pages" ? this.table.visibleIn(segment, entry, this.audience) : undefined;
        for (const [form, term] of terms.entries())
          pagesByTerm.set(term, (pagesByTerm.get(term) ?? 0) + (visible?.[form] ?? 0));
        isVisible ||= visible ? visible.some(Boolean) : this.table.hasVisible(segment, entry, this.audience);
      }
    }
    if (!isVisible) return NOWHERE;
    const counts = [...pagesByTerm.values()];
    return {
      lists,
      hashes: [...pagesByTerm].flatMap(([term, count]) => (count > 0 ? hashOfTerm(term) : [])),
      pages: counts.reduce((most, count) => Math.max(most, count)),
      pagesAsTyped: pagesByTerm.get(typed) ?? 0,
      frequency: counts.reduce((sum, count) => sum + count) || TRACE,
    };
  });

  /** The postings of a key that is no term. */
  listsOf(key: string): List[] {
    const lists: List[] = [];
    for (const segment of this.segments) {
      const entry = segment.dictionary.get(key);
      if (entry) lists.push(listOf(segment, entry, ONLY_AS_TYPED));
    }
    return lists;
  }

  /** The likeliest word that was meant by one that the index lacks, or "". */
  readonly correction = memo(REMEMBERED_WORDS, (typed) => likeliestOf(fold(typed), nearWords(fold(typed), this)));

  /** How many visible pages have exactly this term, or a trace where only their anchors may. */
  pagesWith(term: string): number {
    const { pagesAsTyped, lists } = this.forms(term);
    if (pagesAsTyped > 0) return pagesAsTyped;
    const isLinked = (list: List) =>
      list.segment.kind === "anchors" &&
      this.table.hasVisible(list.segment, list, this.audience, list.likeness.indexOf(LIKENESS.asTyped));
    return lists.some(isLinked) ? TRACE : 0;
  }

  private entriesIn({ dictionary }: Segment, folded: string): Entry[] {
    const entries: Entry[] = [];
    for (const [prefix, stemmers] of this.stemsOf(folded)) {
      for (const entry of dictionary.withPrefix(prefix))
        if (stemmers.includes(stemmerOfKey(entry.keys[0]))) entries.push(entry);
    }
    return entries.sort((a, b) => b.postingsBytes - a.postingsBytes);
  }
}
