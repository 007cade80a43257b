import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { IndexWriter } from "../../query-api/engine/index-writer.js";
import { CorruptIndex, Searcher } from "../../query-api/engine/searcher.js";
import { SearchSettings } from "../../schemas/settings/search.js";
import { anchors, page, standing, testIndex } from "./support.js";

const pages = Array.from({ length: 60 }, (_, n) =>
  page(`${n}`, `Reach ${n}`, Array.from({ length: 150 }, (_, at) => `reed${(n * 31 + at * at) % 997} bank`).join(" ")),
);

async function answers(folder) {
  const searcher = await Searcher.open(folder, SearchSettings.parse({}));
  try {
    const search = (q) => searcher.search({ q, limit: 60, offset: 0, privileged: false });
    return [...["bank", '"reed5 bank"', "reech"].map(search), searcher.suggest("re", { limit: 5, privileged: false })];
  } finally {
    searcher.close();
  }
}

test("a file that is cut short, changed or lengthened gives the right answer or CorruptIndex", async () => {
  const { folder, writer } = await testIndex([...pages, anchors("1", ["bank"]), standing("2", { authority: 4 })]);
  writer.close();
  const expected = await answers(folder);
  const damages = {
    cut: (bytes, at) => bytes.subarray(0, at),
    flip: (bytes, at) => bytes.map((byte, place) => (place === at ? byte ^ 16 : byte)),
    zero: (bytes, at) => Buffer.from(bytes).fill(0, at),
    insert: (bytes, at) => Buffer.concat([bytes.subarray(0, at), Buffer.from("junk"), bytes.subarray(at)]),
  };
  const [name, kind] = [fc.constantFrom(...readdirSync(folder)), fc.constantFrom(...Object.keys(damages))];
  let noticed = 0;
  await fc.assert(
    fc.asyncProperty(name, kind, fc.integer({ min: -200, max: 200_000 }), async (file, damage, place) => {
      const path = join(folder, file);
      const bytes = readFileSync(path);
      writeFileSync(path, damages[damage](bytes, ((place % bytes.length) + bytes.length) % bytes.length));
      const outcome = await answers(folder).catch((error) => error);
      writeFileSync(path, bytes);
      if (outcome instanceof CorruptIndex) noticed++;
      else expect(outcome).toEqual(expected);
    }),
    { numRuns: 300, seed: 8 },
  );
  expect(noticed).toBeGreaterThan(200);
}, 60_000);

test.each([
  ["missing", (path) => rmSync(path)],
  ["emptied", (path) => writeFileSync(path, "")],
  ["changed", (path) => writeFileSync(path, readFileSync(path).fill(7, 20_000, 20_010))],
])("a writer that finds a segment %s asks for the index to be built again", async (_, damage) => {
  const { folder, writer } = await testIndex(pages);
  writer.close();
  damage(join(folder, "1.segment"));
  const reopened = await IndexWriter.open(folder);
  reopened.close();
  expect(reopened.checkpoint).toBeUndefined();
  expect(readdirSync(folder)).toEqual(["manifest"]);
});
