import type { SearchSettings } from "../../schemas/settings/search.js";
import { type Audience, PageTable, PRIVILEGED, PUBLIC } from "./page-table.js";
import { Filter } from "./query/filter.js";
import { parseQuery } from "./query/parse.js";
import { planQuery } from "./query/planner.js";
import { Synonyms } from "./query/synonyms.js";
import { Vocabulary } from "./query/vocabulary.js";
import { rank, type Search } from "./ranking/rank.js";
import { Scorer } from "./ranking/scorer.js";
import { Strengths } from "./ranking/strengths.js";
import { Tally } from "./ranking/tally.js";
import { decoded } from "./results/found.js";
import { resultOf } from "./results/result.js";
import { Snippets } from "./results/snippets.js";
import { suggest } from "./results/suggest.js";
import { candidatesOf } from "./slices/candidates.js";
import type { SliceAnswer } from "./slices/gather.js";
import { PooledVocabulary, type Statistics } from "./slices/statistics.js";
import { Catalog } from "./storage/catalog.js";
import { type Manifest, readManifest } from "./storage/manifest.js";
import { PageCache } from "./storage/page-cache.js";
import { CorruptIndex } from "./storage/paged-file.js";
import type { Found, SearchRequest, SearchResult } from "./types.js";

export { CorruptIndex };

const SUGGESTING_HITS = 30;
/** Enough for the commonest words, which most searches need. */
const CACHE = { share: 1 / 6, leastMb: 96, mostMb: 512 };
/** Of that, for `Strengths`. The rest holds pages of the files. */
const STRENGTHS_SHARE = 1 / 3;
const NO_INDEX: Manifest = { epoch: "", segments: [], nextSegment: 0 };

const stateOf = ({ epoch, segments }: Manifest) => `${epoch} ${segments}`;

/** Answers from the serving index in a folder. Any method but `close` may throw `CorruptIndex`. */
export class Searcher {
  private manifest = NO_INDEX;
  private table: PageTable;
  private tally: Tally;
  private snippets: Snippets;
  private strengths = new Strengths();
  private vocabularies: Partial<Record<Audience, Vocabulary>> = {};
  private readonly cache: PageCache;
  private readonly synonyms: Synonyms;
  private readonly mostBoost: number;

  private constructor(
    private readonly folder: string,
    private readonly settings: SearchSettings,
  ) {
    this.cache = new PageCache((1 - STRENGTHS_SHARE) * this.cacheBytes(0));
    this.synonyms = new Synonyms(settings.synonyms);
    this.mostBoost = Math.max(1, ...settings.boosts.map(({ factor }) => factor));
    this.table = this.emptyTable();
    this.tally = new Tally(this.table);
    this.snippets = new Snippets(this.table.codebook);
  }

  static async open(folder: string, settings: SearchSettings): Promise<Searcher> {
    const searcher = new Searcher(folder, settings);
    await searcher.refresh();
    return searcher;
  }

  /** Takes in what the writer has committed. It costs in proportion to the rows of the new segments. */
  async refresh(): Promise<void> {
    for (let manifest = this.latest(); stateOf(manifest) !== stateOf(this.manifest); ) {
      try {
        this.load(manifest);
      } catch (error) {
        // The writer may have merged a segment away between the reading of the list and the opening of the file.
        const failed = manifest;
        manifest = this.latest();
        if (!(error instanceof CorruptIndex) || stateOf(manifest) === stateOf(failed)) throw error;
      }
    }
  }

  search(request: SearchRequest): SearchResult {
    return decoded(this.find(request));
  }

  find(request: SearchRequest): Found {
    const search = this.prepare(request, this.vocabularyFor(request));
    return resultOf(search, rank(search));
  }

  /** This index's part in a search of several, given what is known of them all so far. */
  searchAsSlice(request: SearchRequest, known: Statistics): SliceAnswer {
    const vocabulary = new PooledVocabulary(this.vocabularyFor(request), known);
    const search = this.prepare(request, vocabulary);
    const share = vocabulary.share();
    return share ? { share } : candidatesOf(search);
  }

  suggest(q: string, options: { limit: number; privileged: boolean }): string[] {
    this.cache.nextTurn();
    const around = { privileged: options.privileged, limit: SUGGESTING_HITS, offset: 0, verbatim: true };
    return suggest(q, options.limit, this.vocabularyFor(options), (q) => this.search({ ...around, q }).hits);
  }

  close(): void {
    this.table.catalog.keepOnly([]);
  }

  private prepare(request: SearchRequest, vocabulary: Vocabulary): Search {
    const { table, tally, snippets, strengths, synonyms } = this;
    this.cache.nextTurn();
    const query = parseQuery(request.q);
    const plan = planQuery(query, { vocabulary, synonyms, verbatim: request.verbatim ?? false });
    const filter = new Filter(table, vocabulary.audience, request, query.conditions);
    const scorer = new Scorer(plan, table, filter, vocabulary.totals, this.mostBoost);
    return { request, plan, filter, scorer, tally, table, snippets, strengths };
  }

  private vocabularyFor({ privileged }: { privileged: boolean }): Vocabulary {
    const audience = privileged ? PRIVILEGED : PUBLIC;
    this.vocabularies[audience] ??= new Vocabulary(this.table, audience);
    return this.vocabularies[audience];
  }

  private cacheBytes(indexBytes: number): number {
    const byDefault = Math.min(CACHE.mostMb, Math.max(CACHE.leastMb, (CACHE.share * indexBytes) / 2 ** 20));
    return (this.settings.memory_mb ?? byDefault) * 2 ** 20;
  }

  private latest(): Manifest {
    return readManifest(this.folder) ?? NO_INDEX;
  }

  private emptyTable(): PageTable {
    return new PageTable(new Catalog(this.folder, this.cache), this.settings.boosts);
  }

  private load(manifest: Manifest): void {
    this.cache.nextTurn();
    const table = manifest.epoch === this.manifest.epoch ? this.table : this.emptyTable();
    for (const opened of table.catalog.open(manifest.segments)) table.add(opened);
    table.catalog.keepOnly(manifest.segments);
    const cacheBytes = this.cacheBytes(table.catalog.segments.reduce((sum, { file }) => sum + file.length, 0));
    this.cache.growTo((1 - STRENGTHS_SHARE) * cacheBytes);
    if (table !== this.table) {
      this.close();
      this.table = table;
      this.tally = new Tally(table);
      this.snippets = new Snippets(table.codebook);
      this.strengths = new Strengths();
    }
    this.strengths.mostBytes = STRENGTHS_SHARE * cacheBytes;
    this.manifest = manifest;
    this.vocabularies = {};
  }
}
