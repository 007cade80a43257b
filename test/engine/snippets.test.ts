import { decodeHTML } from "entities";
import fc from "fast-check";
import { expect, test } from "vitest";
import { IndexWriter } from "../../query-api/engine/index-writer.js";
import { changes, page, testIndex, urlOf } from "./support.js";

const bits = ["reed", "Reeds", "a.b", "it's", "C++", "x_y", " ", " ", "  ", ". ", "-", "<b>", "&", '"', "\\", "\t"];
const unit = fc.oneof(
  fc.constantFrom(...bits, "河水", "é", "🙂", "w".repeat(70)),
  fc.string({ unit: "binary", maxLength: 1 }),
);
const texts = fc.sample(fc.string({ unit, maxLength: 14, size: "max" }), { numRuns: 900, seed: 4, unbiased: true });
const recordOf = (text, n) => page(`${n}`, `"${text}\\`.toWellFormed(), `${text} otter`);

function expectAsWritten({ search }, records) {
  const hits = new Map(search("otter", { limit: records.length }).hits.map((hit) => [hit.url, hit]));
  for (const { url, title, text } of records) {
    const { snippet, ...hit } = hits.get(url);
    expect(hit.title).toBe(title);
    expect(snippet.replace(/<\/?mark>/g, "")).not.toMatch(/[<>"']/);
    expect(text.split("\n")).toContain(decodeHTML(snippet.replace(/<\/?mark>/g, "")));
  }
}

test("any text is shown as it was written, as its symbols get codes, across restarts and merges", async () => {
  const records = texts.map(recordOf);
  const index = await testIndex();
  let { writer } = index;
  for (let at = 0; at < records.length; at += 100) {
    await writer.apply(changes(records.slice(at, at + 100)), {});
    if (at % 300 === 100) await writer.settle();
    writer.close();
    writer = await IndexWriter.open(index.folder);
  }
  writer.close();
  await index.searcher.refresh();
  expectAsWritten(index, records);
});

test("codes that a failed write gave out are stored with the next one", async () => {
  const index = await testIndex();
  const records = Array.from({ length: 20 }, (_, n) => page(`${n}`, "", "the otter dives for eels"));
  function* failing() {
    yield* records;
    throw new Error("the disk is full");
  }
  await expect(index.writer.apply({ pages: failing(), anchors: [], ranks: [] })).rejects.toThrow("full");
  await index.add(...records);
  expectAsWritten(index, records);
});

test("text that keeps coming takes less than a third of its room", async () => {
  const text = Array.from({ length: 40 }, (_, n) => `Paragraph ${n} describes nothing remarkable about rivers.`);
  const { searcher } = await testIndex(Array.from({ length: 400 }, (_, n) => page(`${n}`, "", text)));
  const [{ dictionary }] = searcher.table.catalog.segments;
  const firstList = dictionary.withPrefix("", 1)[0];
  expect(firstList.start).toBeLessThan((400 * text.join(" ").length) / 3);
});

test.each([
  ["reed", "Reeds, a reed_bed & freed", "<mark>Reeds</mark>, a <mark>reed_bed</mark> &amp; freed"],
  ["path", "🙂é os.path's <path>", "🙂é os.<mark>path</mark>&apos;s &lt;<mark>path</mark>&gt;"],
  ["河水流", "春天的河水流得", "春天的<mark>河水流</mark>得"],
])("%s is marked alike in symbols that are spelled out and in those with a code", async (q, text, marked) => {
  const { search } = await testIndex(Array.from({ length: 8 }, (_, n) => page(`${n}`, "", text)));
  const snippets = search(q).hits.map(({ url, snippet }) => [url, snippet]);
  expect(Object.fromEntries(snippets)).toMatchObject({ [urlOf("0")]: marked, [urlOf("7")]: marked });
});

test("a heading or a cell is kept apart from what follows it, and a sentence is not", async () => {
  const blocks = [{ text: "Why tides?", role: "heading", level: 2 }, "Spring", "The moon pulls.", "The sea follows."];
  const { search } = await testIndex([page("a", "", blocks)]);
  expect(search("moon").hits[0].snippet).toBe("Why tides? · Spring · The <mark>moon</mark> pulls. The sea follows.");
});
