import type { PageAnchors, RankUpdated } from "../../../schemas/records/graph.js";
import { FIELD, FIELD_MASK, type PageTokens, PIECE } from "../../../schemas/records/tokens.js";
import { memo } from "../../../text/analysis/memo.js";
import { latinStemmerOf } from "../../../text/analysis/stem.js";
import { forEachToken } from "../../../text/analysis/tokens.js";
import { wordsOf } from "../../../text/analysis/words.js";
import { SLOWNESS_STEPS, STORED_PARTS, WEIGHTS } from "../ranking/weights.js";
import { addressKey, nameKey, termKey } from "../storage/keys.js";
import type { Profile, SegmentWriter } from "../storage/segment.js";
import { encodeStoredPage } from "../storage/stored-page.js";
import type { Inverter } from "./inverter.js";

/** Adds one record's keys to the inverter and returns the columns of its row that are particular to its kind. */
export type Encoder<Record> = (record: Record, keys: Inverter, segment: SegmentWriter) => number[];

/** Between a page's own title and what its site adds to every title. */
const TITLE_SEPARATOR = /\s[-|–—·•:»]+\s/;
const MAX_ANCHOR_WEIGHT = 1000;

const keyMemos = new Map<string, (term: string) => string>();

function keyMakerFor(language: string): (term: string) => string {
  const stemmer = latinStemmerOf(language);
  let keyOf = keyMemos.get(stemmer);
  if (!keyOf) {
    keyOf = memo(stemmer === "en" ? 100_000 : 15_000, (term) => termKey(term, stemmer));
    keyMemos.set(stemmer, keyOf);
  }
  return keyOf;
}

/** The stored weight of one occurrence, by its field and whether it is a piece. */
export function occurrenceWeights(part: "text" | "label"): Float64Array {
  const table = new Float64Array(2 * PIECE);
  for (const [name, field] of Object.entries(FIELD)) {
    table[field] = STORED_PARTS * WEIGHTS.occurrence[name as keyof typeof FIELD][part];
    table[field | PIECE] = table[field] * WEIGHTS.piece;
  }
  return table;
}

export function pageEncoder(): Encoder<PageTokens> {
  const [textWeights, labelWeights] = [occurrenceWeights("text"), occurrenceWeights("label")];

  /** Returns the page's length, in stored weight. */
  function addTerms({ terms, counts, occurrences, language }: PageTokens, keys: Inverter): number {
    const keyOf = keyMakerFor(language);
    let length = 0;
    for (let term = 0, start = 0; term < terms.length; start += counts[term++]) {
      const end = start + counts[term];
      let text = 0;
      let label = 0;
      for (let at = start; at < end; at++) {
        const flags = occurrences[at] & (PIECE | FIELD_MASK);
        text += textWeights[flags];
        label += labelWeights[flags];
      }
      keys.add(keyOf(terms[term]), Math.ceil(text), Math.round(label), start, end);
      length += text;
    }
    return Math.ceil(length);
  }

  return (page, keys, segment) => {
    const { url, title, language, country, fileType, restricted, removed } = page;
    const slowness = SLOWNESS_STEPS.filter((step) => page.fetchMs > step).length;
    const profile: Profile = {
      host: URL.parse(url)?.host ?? "",
      language,
      country,
      fileType,
      slowness,
      restricted,
      removed,
    };
    const profileNumber = segment.profileNumber(JSON.stringify(profile));
    keys.startRow(page.occurrences);
    if (removed) return [profileNumber];
    keys.add(addressKey(url), 0, 0);
    for (const name of new Set([title, title.split(TITLE_SEPARATOR)[0]])) addName(name, keys, 4 * STORED_PARTS);
    const stored = encodeStoredPage(page);
    segment.file.write(stored);
    return [profileNumber, addTerms(page, keys), page.publishedAt, stored.length];
  };
}

function addName(text: string, keys: Inverter, weight: number): void {
  const words = wordsOf(text);
  if (words.length > 0) keys.add(nameKey(words), 0, weight);
}

/** The target's language may not be known yet, so anchors are stemmed as English. The typed form matches in any case. */
export const encodeAnchors: Encoder<PageAnchors> = ({ texts, weights }, keys) => {
  const keyOf = keyMakerFor("en");
  keys.startRow();
  for (const [at, text] of texts.entries()) {
    if (!(weights[at] > 0)) continue;
    const weight = Math.ceil(STORED_PARTS * Math.min(weights[at], MAX_ANCHOR_WEIGHT));
    addName(text, keys, weight);
    const terms = new Map<string, number>();
    forEachToken(text.normalize(), ({ words, joined }) => {
      if (joined) terms.set(joined, weight);
      for (const { term, pieces } of words) {
        terms.set(term, weight);
        for (const piece of pieces) if (!terms.has(piece)) terms.set(piece, Math.ceil(weight * WEIGHTS.piece));
      }
    });
    for (const [term, share] of terms) keys.add(keyOf(term), 0, share);
  }
  return [];
};

export const encodeRank: Encoder<RankUpdated> = ({ authority, trust, spam, duplicateOf }) => [
  authority,
  trust,
  spam,
  duplicateOf ? 1 : 0,
];
