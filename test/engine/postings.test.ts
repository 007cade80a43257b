import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { PageCache } from "../../query-api/engine/storage/page-cache.js";
import { PagedFile } from "../../query-api/engine/storage/paged-file.js";
import * as postings from "../../query-api/engine/storage/postings.js";
import { PagedFileWriter } from "../../query-api/engine/writing/paged-file-writer.js";
import { PostingsWriter } from "../../query-api/engine/writing/postings-writer.js";
import { scratchFolder } from "../support/scratch.js";
import { page, testIndex } from "./support.js";

const { batchLabels, batchParts, batchRows, batchTexts, END, PostingsCursor } = postings;

/** Each list has widths of its own, so that postings of a few bits and of many are both met. */
const list = fc.tuple(...[20, 12, 13, 11, 20].map((most) => fc.integer({ min: 0, max: most }))).chain((widths) => {
  const [step, form, text, label, length] = widths.map((width) => fc.nat(2 ** width - 1));
  const forms = fc.array(fc.record({ form, text, label, length }), { minLength: 1, maxLength: 3 });
  return fc.array(fc.record({ step, forms }), { minLength: 1, maxLength: 300, size: "max" });
});

function written(path, pages) {
  const [file, writer] = [new PagedFileWriter(path), new PostingsWriter()];
  file.write(Buffer.alloc(2000));
  let row = -1;
  for (const own of pages) {
    row += own.step + 1;
    own.row = row;
    for (const { form, text, label, length } of own.forms) writer.add(row, form, text, label, length);
  }
  const extent = writer.flush(file);
  file.finish();
  return extent;
}

test("a list gives back what was written, by batches and by seeking", async () => {
  const path = join(await scratchFolder(), "list");
  batchParts.set(batchParts.map((_, form) => 1 + (form % 8)));
  const sumOf = (forms, name) => forms.reduce((sum, own) => sum + batchParts[own.form] * own[name], 0);
  const check = (pages, stride) => {
    const extent = written(path, pages);
    const file = new PagedFile(path, new PageCache(4096));
    const batches = [];
    for (
      let cursor = new PostingsCursor(file, extent), count = cursor.nextBatch();
      count > 0;
      count = cursor.nextBatch()
    )
      for (let at = 0; at < count; at++) batches.push([batchRows[at], batchTexts[at], batchLabels[at]]);
    expect(batches).toEqual(pages.map(({ row, forms }) => [row, sumOf(forms, "text"), sumOf(forms, "label")]));

    const cursor = new PostingsCursor(file, extent);
    let positionsAt = extent.start + extent.postingsBytes;
    for (const [at, { row, step, forms }] of pages.entries()) {
      if (at % stride === 0) {
        const found = [cursor.seek(row - step), cursor.positionsAt];
        do found.push({ form: cursor.form, text: cursor.text, label: cursor.label, length: cursor.positionsBytes });
        while (cursor.nextForm());
        expect(found).toEqual([row, positionsAt, ...forms]);
      }
      for (const { length } of forms) positionsAt += length;
    }
    expect(cursor.seek(pages.at(-1).row + 1)).toBe(END);
    file.close();
  };
  fc.assert(fc.property(list, fc.constantFrom(1, 7, 140), check), { numRuns: 150, seed: 2, unbiased: true });
});

test("a page with thousands of spellings of one word is found by each of them", async () => {
  const vowels = [..."aàáâãäåā"];
  const spellings = Array.from({ length: 5000 }, (_, n) =>
    [...n.toString(8).padStart(5, 0)].map((at) => `b${vowels[at]}`).join(""),
  );
  const { found } = await testIndex([page("1", "", spellings.join(" ")), page("2", "", "otter")]);
  expect([found(spellings[4999]), found(`"${spellings.slice(4500, 4502).join(" ")}"`)]).toEqual([["1"], ["1"]]);
});
