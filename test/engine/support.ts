import { onTestFinished } from "vitest";
import { IndexWriter } from "../../query-api/engine/index-writer.js";
import { Searcher } from "../../query-api/engine/searcher.js";
import { NO_ANALYSIS } from "../../schemas/records/tokens.js";
import { SearchSettings } from "../../schemas/settings/search.js";
import { analysePage } from "../../text/analysis/analyse-page.js";
import { scratchFolder } from "../support/scratch.js";

export const urlOf = (name) => (name.includes("://") ? name : `https://river.test/${name}`);

/** A page's record. `text` is a paragraph, or a list of paragraphs and blocks. */
export function page(name, title, text, { description = "", ...fields } = {}) {
  const url = urlOf(name);
  const blocks = [text]
    .flat()
    .map((block) => ({ role: "body", level: 0, fragment: "", ...(block.text ? block : { text: block }) }));
  return {
    url,
    version: 1,
    removed: false,
    title,
    language: "en",
    country: "",
    publishedAt: 0,
    fileType: "html",
    fetchMs: 10,
    restricted: false,
    ...analysePage(url, { title, description, blocks, links: [] }),
    ...fields,
  };
}

export const removal = (name, version) => page(name, "", [], { ...NO_ANALYSIS, removed: true, version });
export const anchors = (name, texts, version = 1) => ({
  url: urlOf(name),
  version,
  texts,
  weights: texts.map(() => 1),
});
export const standing = (name, fields) => ({
  url: urlOf(name),
  version: 1,
  authority: 1,
  trust: 0,
  spam: 0,
  duplicateOf: "",
  ...fields,
});

export const changes = (records) => ({
  pages: records.filter((record) => "terms" in record),
  anchors: records.filter((record) => "texts" in record),
  ranks: records.filter((record) => "authority" in record),
});

/** A writer and a searcher on one folder, holding some records. */
export async function testIndex(records = [], settings = {}) {
  const folder = await scratchFolder();
  const writer = await IndexWriter.open(folder);
  const searcher = await Searcher.open(folder, SearchSettings.parse(settings));
  onTestFinished(() => {
    searcher.close();
    writer.close();
  });
  const searchOf =
    (own) =>
    (q, options = {}) =>
      own.search({ q, limit: 10, offset: 0, privileged: false, ...options });
  const search = searchOf(searcher);
  const index = {
    /** A searcher with so little memory, at the index's present state. */
    async cramped(megabytes) {
      const own = await Searcher.open(folder, { ...SearchSettings.parse(settings), memory_mb: megabytes });
      onTestFinished(() => own.close());
      return { search: searchOf(own), refresh: () => own.refresh() };
    },
    folder,
    writer,
    searcher,
    search,
    /** The names of the pages found, in order. */
    found: (q, options = {}) => search(q, options).hits.map(({ url }) => url.replace(urlOf(""), "")),
    async add(...more) {
      await writer.apply(changes(more), { topic: [1] });
      await searcher.refresh();
    },
  };
  await index.add(...records);
  return index;
}
