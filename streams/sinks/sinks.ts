import { type Input, Output, type Processor } from "../../platform/runner/processor.js";
import { storiesTable } from "../../schemas/news-tables.js";
import { signal } from "../../schemas/records/control.js";
import type { PageFetched, StoredPage, Visit } from "../../schemas/records/crawl.js";
import { FAILING_FROM, type RankUpdated } from "../../schemas/records/graph.js";
import * as tables from "../../schemas/tables.js";
import * as topics from "../../schemas/topics.js";
import { hostOf } from "../../web/url.js";

/** A stage that only copies records into ClickHouse. Nothing urgent waits for one, so its batches can be large. */
const sink = (
  stage: Omit<Processor, "create" | "writes"> & Partial<Processor>,
  handle: (input: Input) => Output,
): Processor => ({
  writes: [],
  maxBytes: 8 << 20,
  rest: { factor: 10, maxMs: 600, swampedMs: 4000 },
  ...stage,
  create: () => ({ handle }),
});

/** A page that is gone gets a row with no body, so that a reindex does not bring it back. */
function storedPages(pages: PageFetched[]): StoredPage[] {
  return pages
    .filter(({ task, outcome }) => task.kind === "page" && outcome !== "unchanged" && outcome !== "failed")
    .map(({ task, ...page }) => ({ ...page, url: task.url, version: task.leasedAt, depth: task.depth }));
}

export const store = sink(
  { name: "store", reads: [topics.pagesFetched, topics.pagesFetchedUrgent], tables: [tables.repositoryTable] },
  (input) =>
    new Output().insert(
      tables.repositoryTable,
      storedPages([...input.of(topics.pagesFetched), ...input.of(topics.pagesFetchedUrgent)]),
    ),
);

const beginsOrEndsFailing = ({ status, failures, failuresBefore }: Visit) =>
  status === "indexed" && failures >= FAILING_FROM !== failuresBefore >= FAILING_FROM;

export const record = sink(
  {
    name: "record",
    reads: [topics.urlsVisited],
    writes: [topics.crawlChanged, topics.graphChanged],
    tables: [tables.visitsTable],
    // The scheduler hands a host more only when its last visits are written down.
    rest: { factor: 8, maxMs: 300, swampedMs: 1000 },
  },
  (input) => {
    const visits = input.of(topics.urlsVisited).map((visit) => ({ ...visit, host: hostOf(visit.url) }));
    return new Output()
      .insert(tables.visitsTable, visits)
      .send(topics.crawlChanged, signal())
      .send(topics.graphChanged, visits.some(beginsOrEndsFailing) ? signal() : []);
  },
);

export const index = sink({ name: "index", reads: [topics.pagesTokens], tables: [tables.pageTokensTable] }, (input) =>
  new Output().insertEncoded(tables.pageTokensTable, input.encoded(topics.pagesTokens)),
);

export const links = sink(
  { name: "links", reads: [topics.pagesLinks], writes: [topics.graphChanged], tables: [tables.pageLinksTable] },
  (input) =>
    new Output()
      .insertEncoded(tables.pageLinksTable, input.encoded(topics.pagesLinks))
      .send(topics.graphChanged, signal()),
);

const importanceOf = ({ authority, trust, spam, duplicateOf }: RankUpdated) =>
  duplicateOf ? 0 : (Math.log2(1 + authority) + trust) * (1 - spam);

export const standings = sink(
  {
    name: "standings",
    reads: [topics.pagesAnchors, topics.ranksUpdated],
    tables: [tables.pageAnchorsTable, tables.standingsTable, tables.knownUrlsTable],
    rest: undefined,
  },
  (input) => {
    const ranks = input.of(topics.ranksUpdated);
    return new Output()
      .insertEncoded(tables.pageAnchorsTable, input.encoded(topics.pagesAnchors))
      .insertEncoded(tables.standingsTable, input.encoded(topics.ranksUpdated))
      .insert(
        tables.knownUrlsTable,
        ranks.map((rank) => ({ url: rank.url, host: hostOf(rank.url), importance: importanceOf(rank) })),
      );
  },
);

export const stories = sink({ name: "stories", reads: [topics.newsRealtime], tables: [storiesTable] }, (input) =>
  new Output().insertEncoded(storiesTable, input.encoded(topics.newsRealtime)),
);

export const searches = sink(
  { name: "searches", reads: [topics.searchesMade], tables: [tables.searchesTable] },
  (input) =>
    new Output().insert(
      tables.searchesTable,
      input.of(topics.searchesMade).flatMap(({ searches }) => searches),
    ),
);

export const setAside = sink(
  { name: "set-aside", reads: [topics.deadLetters], tables: [tables.deadLettersTable] },
  (input) =>
    new Output().insert(
      tables.deadLettersTable,
      input.of(topics.deadLetters).map(({ value, ...letter }) => ({ ...letter, value64: value.toString("base64") })),
    ),
);
