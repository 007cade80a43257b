import { CONTEXT_MARK, type PageAnchors, type RankUpdated } from "../../../schemas/records/graph.js";
import { CAPITALS, FLAGS_MASK, type PageTokens } from "../../../schemas/records/tokens.js";
import { latinStemmerOf, STEMMERS } from "../../../text/analysis/stem.js";
import { spell, spelled } from "../../../text/analysis/terms.js";
import { SPAN, SPAN_KIND, spans } from "../../../text/analysis/tokens.js";
import { unitsOf, wordsOf } from "../../../text/analysis/words.js";
import { byFlags, SLOWNESS_STEPS, STORED_PARTS, WEIGHTS } from "../ranking/weights.js";
import { ByteWriter } from "../storage/bytes.js";
import { addressKey, capitalsKey, titleKey, topicKey } from "../storage/keys.js";
import type { Profile } from "../storage/segment.js";
import type { Inverter } from "./inverter.js";
import type { SegmentWriter } from "./segment-writer.js";
import { writeStoredPage } from "./store-page.js";
import type { TextCoder } from "./text-coder.js";

/** Adds one record's keys to the inverter and returns the columns of its row that are particular to its kind. */
export type Encoder<Record> = (record: Record, keys: Inverter, segment: SegmentWriter) => number[];

/** Between a page's own title and what its site adds to every title. */
const TITLE_SEPARATOR = /\s[-|–—·•:»]+\s/;
/** As in "4.2 Tides", "B.1. Tides" and "Chapter 4. Tides". */
const NUMBERING = /^(?:\p{L}+\s(?=\S+\.\s))?(?:[A-Z]|\d+)\.[\d.]*\s+/u;
const MAX_ANCHOR_WEIGHT = 1000;
const LONGEST_TOPIC = 80;
const LONGEST_IN_CAPITALS = 10;
const NEWLINE = 10;

const terms = new ByteWriter();

function addTopic(text: string, keys: Inverter, weight: number): void {
  const key = text.length <= LONGEST_TOPIC && topicKey(unitsOf(text.replace(NUMBERING, "")));
  if (key) keys.add(keys.lexicon.numberOfKey(key), 0, weight);
}

function addNames({ title: written }: PageTokens, keys: Inverter): void {
  const title = written.normalize();
  for (const name of new Set([title, title.replace(NUMBERING, "")])) {
    const words = wordsOf(name);
    if (words.length > 0) keys.add(keys.lexicon.numberOfKey(titleKey(words)), 0, 0);
  }
  for (const name of new Set([title, ...title.split(TITLE_SEPARATOR, 2)])) addTopic(name, keys, STORED_PARTS);
}

const [textWeights, labelWeights] = [byFlags(WEIGHTS.text), byFlags(WEIGHTS.labels, WEIGHTS.bookmarked)];

/** Returns the page's length, in stored weight. */
function addTerms({ terms: lines, counts, occurrences, language }: PageTokens, keys: Inverter): number {
  terms.length = 0;
  terms.utf8(lines);
  terms.byte(NEWLINE);
  const loaded = keys.lexicon.load(terms, STEMMERS.indexOf(latinStemmerOf(language)));
  let length = 0;
  for (let term = 0, start = 0; term < counts.length && term < loaded.count; term++) {
    let text = 0;
    let label = 0;
    let capitals = 0;
    let end = start;
    for (let left = counts[term]; left > 0 && end < occurrences.length; left--) {
      const hasFlags = occurrences[end] & 1;
      while (occurrences[end++] > 127);
      const flags = hasFlags ? occurrences[end++] & FLAGS_MASK : 0;
      if (flags & CAPITALS) capitals++;
      text += textWeights[flags];
      label += labelWeights[flags];
    }
    keys.positions.bytes(occurrences, start, Math.min(end, occurrences.length));
    keys.add(keys.lexicon.numberOfTerm(term), Math.ceil(STORED_PARTS * text), Math.round(STORED_PARTS * label));
    // A name such as MAX_SIZE is hardly ever written otherwise, and there are very many of them.
    if (capitals > 0 && loaded.end(term) - loaded.start(term) <= LONGEST_IN_CAPITALS) {
      const key = capitalsKey(terms.buffer.toString("utf8", loaded.start(term), loaded.end(term)));
      keys.add(keys.lexicon.numberOfKey(key), STORED_PARTS * capitals, 0);
    }
    length += text;
    start = end;
  }
  return Math.ceil(STORED_PARTS * length);
}

export function pageEncoder(coder: TextCoder): Encoder<PageTokens> {
  return (page, keys, segment) => {
    const { url, language, country, fileType, restricted, removed } = page;
    const slowness = SLOWNESS_STEPS.filter((step) => page.fetchMs > step).length;
    const host = URL.parse(url)?.host ?? "";
    const profile: Profile = { host, language, country, fileType, slowness, restricted, removed };
    const profileNumber = segment.profileNumber(JSON.stringify(profile));
    if (removed) return [profileNumber];
    keys.add(keys.lexicon.numberOfKey(addressKey(url)), 0, 0);
    addNames(page, keys);
    return [profileNumber, addTerms(page, keys), page.publishedAt, writeStoredPage(page, coder, segment.file)];
  };
}

/**
 * The target's language may not be known yet, so anchors are stemmed as English. The typed form matches in any case.
 * A link's own words are stored as a label, and the words around it as text.
 */
export const encodeAnchors: Encoder<PageAnchors> = ({ texts, weights }, keys) => {
  const stemmer = STEMMERS.indexOf("en");
  for (const [at, written] of texts.entries()) {
    if (!(weights[at] > 0)) continue;
    const text = written.normalize();
    const weight = Math.ceil(STORED_PARTS * Math.min(weights[at], MAX_ANCHOR_WEIGHT));
    const isContext = text.startsWith(CONTEXT_MARK);
    if (!isContext) addTopic(text, keys, weight);
    spans.read(text);
    terms.length = 0;
    for (let span = 0; span < spans.count; span++) {
      terms.bytes(spelled, 0, spell(spans.start(span), spans.end(span)));
      terms.byte(NEWLINE);
    }
    keys.lexicon.load(terms, stemmer);
    // Saying a word again within one link adds nothing.
    const added: number[] = [];
    for (let span = 0; span < spans.count; span++) {
      const key = keys.lexicon.numberOfTerm(span);
      if (added.includes(key)) continue;
      added.push(key);
      const own = (spans.flags(span) & SPAN_KIND) === SPAN.piece ? Math.ceil(weight * WEIGHTS.piece) : weight;
      keys.add(key, isContext ? own : 0, isContext ? 0 : own);
    }
  }
  return [];
};

export const encodeRank: Encoder<RankUpdated> = ({ authority, trust, spam, duplicateOf }) => [
  authority,
  trust,
  spam,
  duplicateOf ? 1 : 0,
];
