import { isStopWord, languageOfStopWords } from "../../../text/analysis/stop-words.js";
import { termsOf, type Unit, unitsOf } from "../../../text/analysis/words.js";
import { asksForNews } from "../../../text/asking-words.js";
import { rarity } from "../ranking/formulas.js";
import { WEIGHTS } from "../ranking/weights.js";
import { capitalsKey, topicKey } from "../storage/keys.js";
import type { Clause, ParsedQuery } from "./parse.js";
import { isStrict, type Part, partsOf, unquote } from "./parts.js";
import { MAX_WORDS, type Need, type Phrase, type Plan, type PlannedWord, TOPIC_BIT } from "./plan.js";
import type { Synonyms } from "./synonyms.js";
import { LIKENESS, type Vocabulary } from "./vocabulary.js";

/** Limits on what one query may cost. What is past them is left out. */
const MAX_PHRASE_WORDS = 32;
const MAX_CORRECTIONS = 3;
/** Stop words help to judge nearness only in a query this short. */
const MAX_UNITS_FOR_STOP_WORDS = 5;

export interface PlanOptions {
  vocabulary: Vocabulary;
  synonyms: Synonyms;
  verbatim: boolean;
}

const COMPOUND = /^[\p{sc=Latin}\p{sc=Cyrillic}]{2,12} [\p{sc=Latin}\p{sc=Cyrillic}\d]{1,12}$/u;

const isShort = (units: Unit[]) => units.length <= MAX_UNITS_FOR_STOP_WORDS;

export const planQuery = (query: ParsedQuery, options: PlanOptions): Plan => new Planner(options).plan(query);

class Planner {
  private readonly result: Plan = {
    words: [],
    needs: [],
    phrases: [],
    excludedWords: [],
    excludedPhrases: [],
    saying: undefined,
    steps: [],
    manner: WEIGHTS.lookUp,
    corrections: new Map(),
  };
  private readonly words = new Map<string, PlannedWord>();
  private readonly needOfUnit = new Map<Unit, Need>();
  private readonly needOfTerm = new Map<string, Need>();
  private correctionsTried = 0;
  private readonly vocabulary: Vocabulary;

  constructor(private readonly options: PlanOptions) {
    this.vocabulary = options.vocabulary;
  }

  plan({ groups, excluded }: ParsedQuery): Plan {
    const { parsed, all } = partsOf(groups);
    const stopWords = this.stopWordsAmong(all);
    const isSaying = stopWords.size === all.length;
    // In a short query, a word in capitals is a name or a keyword.
    for (const unit of all) if (isSaying || (unit.capitals && isShort(all))) stopWords.delete(unit);

    const quotations = unquote(parsed, all, stopWords, ({ term }) => this.frequency(term) > 0);

    const plain: Unit[] = [];
    for (const group of parsed) {
      if (group.length > 1 || isStrict(group[0].clause)) this.addGroup(group);
      else for (const unit of group[0].units) plain.push(unit);
    }
    const telling = plain.filter((unit) => !stopWords.has(unit));
    const compound = plain.length === 2 && all.length === 2 ? this.compoundOf(plain[0], plain[1]) : "";
    for (const unit of compound ? [] : telling)
      if (!quotations.some(({ units }) => units.includes(unit))) this.correct(unit);
    // Where there are more words than bits, the commonest are the ones left out.
    if (telling.length > 1) telling.sort((a, b) => this.frequency(a.term) - this.frequency(b.term));
    for (const unit of telling) this.addNeed(unit);
    if (compound) this.addAlternative(plain, [compound], WEIGHTS.compound);
    this.addSynonyms(plain);
    for (const unit of plain) {
      const need = this.needOfUnit.get(unit);
      if (need && !this.result.needs.includes(need)) this.result.needs.push(need);
    }

    if (this.result.needs.length > WEIGHTS.shortQuery) this.result.manner = WEIGHTS.question;
    const quotation = quotations.find(({ units }) => units.length > 1);
    if (quotation) this.addSaying(quotation.units, quotation.clause.text);
    else if (isSaying && plain.length === all.length && all.length > 1) this.addSaying(all);
    this.addSteps(all, stopWords);
    for (const clause of excluded) this.exclude(clause);
    const required = this.result.needs.reduce(
      (bits, { required, masks }) => (required ? masks.reduce((a, b) => a | b, bits) : bits),
      0,
    );
    const isRequired = ({ bit }: PlannedWord) => Number((bit & required) !== 0);
    const inOrder = [...this.words.values()].sort((a, b) => isRequired(b) - isRequired(a) || b.weight - a.weight);
    this.result.words = [this.topicOf(all), ...this.inCapitals(isShort(all) ? all : []), ...inOrder];
    return this.result;
  }

  private stopWordsAmong(units: Unit[]): Set<Unit> {
    const language = languageOfStopWords(
      // The "os" of os.path is not Portuguese.
      units.filter(({ partOf }) => !partOf.includes(".")).map(({ folded }) => folded),
      this.vocabulary.languages,
    );
    return new Set(units.filter(({ folded }) => isStopWord(folded, language)));
  }

  private frequency(term: string): number {
    return this.vocabulary.forms(term).frequency;
  }

  private rarity(term: string): number {
    return rarity(this.frequency(term), this.vocabulary.totals.pages);
  }

  /** The mask of some terms, or 0 where a page cannot have them all. */
  private maskOf(terms: string[], weightOf = (term: string) => this.rarity(term)): number {
    const added = terms.filter((term) => !this.words.has(term));
    if (this.words.size + added.length > MAX_WORDS || terms.some((term) => this.frequency(term) === 0)) return 0;
    for (const term of added) {
      if (this.words.has(term)) continue;
      const { lists, hashes, pages } = this.vocabulary.forms(term);
      this.words.set(term, { label: term, lists, hashes, pages, weight: weightOf(term), bit: 1 << this.words.size });
    }
    return terms.reduce((mask, term) => mask | (this.words.get(term)?.bit ?? 0), 0);
  }

  private hasPieces({ pieces }: Unit): boolean {
    return pieces.length > 1 && pieces.every((piece) => this.frequency(piece) > 0);
  }

  /** Only a word that no visible page has in any form is taken for a typo. */
  private correct(unit: Unit): void {
    if (this.options.verbatim || unit.unspaced || this.frequency(unit.term) > 0 || this.hasPieces(unit)) return;
    if ((unit.partOf && this.frequency(unit.partOf) > 0) || this.options.synonyms.in([unit]).length > 0) return;
    if (asksForNews(unit.typed)) return;
    const term = this.correctionsTried++ < MAX_CORRECTIONS && this.vocabulary.correction(unit.term);
    if (!term) return;
    this.result.corrections.set(unit.typed, term);
    Object.assign(unit, unitsOf(term)[0]);
  }

  private addNeed(unit: Unit): void {
    const { term, typed, pieces, partOf } = unit;
    const twin = this.needOfTerm.get(term);
    if (!twin && this.words.size >= MAX_WORDS) return;
    const need = twin ?? { label: typed, masks: [], weight: this.rarity(term), required: false };
    this.needOfUnit.set(unit, need);
    this.needOfTerm.set(term, need);
    const repeated = twin && this.words.get(term);
    if (repeated) repeated.weight += WEIGHTS.repeat * twin.weight;
    const own = this.maskOf([term]) || (this.hasPieces(unit) ? this.maskOf(pieces) : 0);
    const whole = partOf ? this.maskOf([partOf], () => WEIGHTS.joined * this.rarity(partOf)) : 0;
    for (const mask of [own, whole]) if (mask !== 0 && !need.masks.includes(mask)) need.masks.push(mask);
  }

  /** A phrase, a word that must be in the title, or clauses joined by OR. */
  private addGroup(group: Part[]): void {
    const required = group.some(({ clause }) => isStrict(clause));
    if (!required) for (const { units } of group) for (const unit of units) this.correct(unit);
    const terms = group.map(({ units }) => units.map(({ term }) => term));
    // A long phrase is found by its rarest words, and then checked whole.
    const rarest = (own: string[]) => own.toSorted((a, b) => this.frequency(a) - this.frequency(b)).slice(0, 6);
    const masks = terms.map((own) => this.maskOf(rarest(own))).filter((mask) => mask !== 0);
    const weight = Math.min(...terms.map((own) => own.reduce((sum, term) => sum + this.rarity(term), 0)));
    for (const { units } of required ? [] : group) {
      for (const { start, end, terms } of this.options.synonyms.in(units)) {
        const mask = end - start === units.length ? this.standInMask(terms, weight, WEIGHTS.synonym) : 0;
        if (mask !== 0) masks.push(mask);
      }
    }
    this.result.needs.push({ label: group.map(({ clause }) => clause.text).join(" OR "), masks, weight, required });
    if (required) this.result.phrases.push(group.map(({ clause }) => this.phraseOf(clause)));
  }

  private phraseOf({ text, quoted, inTitle }: Clause): Phrase {
    const terms = termsOf(text).slice(0, MAX_PHRASE_WORDS);
    const leastLikeness = quoted ? LIKENESS.otherAccents : LIKENESS.otherForm;
    return { words: terms.map((term) => this.vocabulary.forms(term).lists), leastLikeness, inTitle };
  }

  private addSynonyms(units: Unit[]): void {
    for (const { start, end, terms } of this.options.synonyms.in(units))
      this.addAlternative(units.slice(start, end), terms, WEIGHTS.synonym);
  }

  /** Lets some terms stand in for some of the query's words. */
  private addAlternative(units: Unit[], terms: string[], share: number): void {
    const needs = units.flatMap((unit) => this.needOfUnit.get(unit) ?? []);
    const weight = needs.reduce((sum, need) => sum + need.weight, 0);
    const mask = needs.length > 0 ? this.standInMask(terms, weight, share) : 0;
    if (mask !== 0) for (const need of needs) need.masks.push(mask);
  }

  /** A rare synonym is worth no more than the common word that it stands in for. */
  private standInMask(terms: string[], weight: number, share: number): number {
    return this.maskOf(terms, (term) => share * Math.min(weight / terms.length, this.rarity(term)));
  }

  /** Two words written as one, or "" where no page has them so. */
  private compoundOf(first: Unit, second: Unit): string {
    const compound = first.term + second.term;
    return COMPOUND.test(`${first.typed} ${second.typed}`) && !first.partOf && this.frequency(compound) > 0
      ? compound
      : "";
  }

  private addSaying(units: Unit[], label?: string): void {
    const text = label ?? units.map(({ term }) => term).join(" ");
    const mask = units.reduce((bits, { term }) => bits | (this.words.get(term)?.bit ?? 0), 0);
    this.result.saying = { phrase: this.phraseOf({ text, quoted: true, inTitle: false }), mask, label };
  }

  private topicOf(units: Unit[]): PlannedWord {
    const weight = WEIGHTS.topic * this.result.needs.reduce((sum, need) => sum + need.weight, 0);
    const lists = units.length > 0 ? this.vocabulary.listsOf(topicKey(units)) : [];
    return { label: "the whole query as a title or anchor", lists, hashes: [], pages: 0, weight, bit: TOPIC_BIT };
  }

  /** Like the topic, these add to a page's score but make no page match. */
  private inCapitals(units: Unit[]): PlannedWord[] {
    const typed = units.filter(({ term, capitals }) => capitals && this.words.has(term));
    return typed.slice(0, MAX_WORDS - this.words.size).map(({ term, typed: label }, at) => ({
      label: `${label} in capitals`,
      lists: this.vocabulary.listsOf(capitalsKey(term)),
      hashes: [],
      pages: 0,
      weight: WEIGHTS.capitals * this.rarity(term),
      bit: 1 << (this.words.size + at),
    }));
  }

  private addSteps(units: Unit[], stopWords: Set<Unit>): void {
    for (let place = 0; place < units.length; place++) {
      const unit = units[place];
      const isStop = stopWords.has(unit);
      if (isStop && (!isShort(units) || this.result.needs.length === 0)) continue;
      for (const term of isStop || this.words.has(unit.term) ? [unit.term] : unit.pieces) {
        const bit = this.words.get(term)?.bit ?? 0;
        if ((!isStop && bit === 0) || this.result.steps.length === MAX_WORDS) continue;
        const { lists } = this.vocabulary.forms(term);
        const weight = isStop ? Math.max(WEIGHTS.stopWord, this.rarity(term)) : this.rarity(term);
        this.result.steps.push({ lists, weight, bit, place, isStopWord: isStop, capitals: unit.capitals });
      }
    }
  }

  private exclude(clause: Clause): void {
    const units = unitsOf(clause.text);
    if (units.length === 1 && !isStrict(clause)) {
      const { lists, pages } = this.vocabulary.forms(units[0].term);
      this.result.excludedWords.push({ label: units[0].term, lists, hashes: [], pages, weight: 0, bit: 1 });
    } else if (units.length > 0) this.result.excludedPhrases.push(this.phraseOf(clause));
  }
}
