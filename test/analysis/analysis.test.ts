import fc from "fast-check";
import { expect, test } from "vitest";
import { Sql } from "../../platform/clickhouse/sql.js";
import { ByteReader } from "../../query-api/engine/storage/bytes.js";
import { readOccurrences } from "../../query-api/engine/storage/positions.js";
import { PageTokens } from "../../schemas/records/tokens.js";
import { pageTokensTable } from "../../schemas/tables.js";
import { stem } from "../../text/analysis/stem.js";
import { TermTable } from "../../text/analysis/term-table.js";
import { termsOf, wordsOf } from "../../text/analysis/words.js";
import { page, removal } from "../engine/support.js";
import { testDatabase } from "../support/database.js";

test.each([
  ["os.path.join()", "os.path.join os path join"],
  ["parseHTMLString __init__", "parse html string parsehtmlstring init __init__"],
  ["C++, F# and a+b", "c c++ f f# and a b"],
  ["don’t e-mail", "dont don t email e mail"],
  ["ﬁne ＷＩＤＥ soft\u00adhyphen ΟΔΟΣ", "fine wide softhyphen οδος"],
  ["河水 ｶﾞ", "河水 河 水 ガ"],
  ["Kowalski¹² 120m² 10²³", "kowalski 120m2 1023"],
  ["___ _._ ... 🙂", ""],
])("the terms of %s", (text, terms) => {
  expect(page("", "", text).terms.replaceAll("\n", " ")).toBe(terms);
});

test("words are folded, and come in pairs where there are no spaces", () => {
  expect(wordsOf("Œuvre complète 图书馆")).toEqual(["oeuvre", "complete", "图书", "书馆"]);
});

test.each([
  ["en", "rivers", "river"],
  ["de", "hauser", "haus"],
  ["fr", "chevaux", "cheval"],
  ["es", "canciones", "cancion"],
  ["sv", "bilarna", "bilar"],
  ["ru", "книги", "книга"],
  ["de", "Müller", "Mueller"],
  ["es", "configuración", "configuraciones"],
  ["fr", "installée", "installer"],
  ["fr", "première", "premier"],
  ["pt", "configuração", "configurações"],
  ["pt", "opção", "opções"],
  ["pt", "cidadão", "cidadãos"],
  ["pt", "alemão", "alemães"],
  ["ar", "والدين", "الوالدين"],
  ["tr", "tatil", "tatilde"],
  ["tr", "okul", "okulları"],
  ["tr", "göz", "gözleri"],
  ["ar", "كتاب", "والكتاب"],
  ["ar", "٢٠٢٤", "2024"],
  ["fa", "كتاب", "کتاب‌های"],
  ["hi", "जरूरी", "ज़रूरी"],
  ["hi", "२०२९", "2029"],
])("in %s, %s and %s have one stem", (language, one, other) => {
  expect(stem(wordsOf(one)[0], language)).toBe(stem(wordsOf(other)[0], language));
});

test("every stemmer loads, and leaves something of any word", () => {
  for (const language of "da de es fi fr ga hu id it lt nl no pt ro sv tr".split(" "))
    for (const word of ["stationen", "المكتبات", "գրքերը", "புத்தகங்கள்"]) expect(stem(word, language)).toMatch(/^.{2,}$/);
});

test("any text gives a record that is consistent and survives Avro", () => {
  const bits = fc.constantFrom("a", "B", "_", ".", "-", "+", "#", " ", "\n", "河", "\u0301", "\ud835", "\udc00", "ﷺ");
  const text = fc.string({
    unit: fc.oneof(bits, fc.string({ unit: "binary", minLength: 1, maxLength: 1 })),
    size: "medium",
  });
  fc.assert(
    fc.property(fc.array(text.filter(Boolean), { maxLength: 4 }), (blocks) => {
      const record = page("", "", blocks);
      const terms = record.counts.length > 0 ? record.terms.split("\n") : [];
      expect(terms).toHaveLength(record.counts.length);
      for (const term of terms) expect(term).toMatch(/^\S+$/);
      expect(terms).toEqual(expect.arrayContaining(blocks.flatMap((block) => termsOf(block.normalize()))));
      const total = record.counts.reduce((a, b) => a + b, 0);
      const [reader, { length }] = [new ByteReader().point(record.occurrences), record.occurrences];
      expect(readOccurrences(reader, length, new Int32Array(length), 0, length, 0)).toBe(total);
      expect({ ...PageTokens.decode(PageTokens.encode(record)) }).toEqual(record);
    }),
    { numRuns: 1500, seed: 3 },
  );
});

test("a term table numbers its entries as a Map would", () => {
  const [table, map] = [new TermTable(), new Map()];
  for (const text of fc.sample(fc.string({ maxLength: 3 }), { numRuns: 5000, seed: 1 })) {
    if (!map.has(text)) map.set(text, map.size);
    expect(table.add(Buffer.from(text), 0, text.length)).toBe(map.get(text));
  }
  expect(table.lines()).toBe([...map.keys()].join("\n"));
});

test("the postings view gives terms, frequencies, positions and fields", async () => {
  const database = await testDatabase();
  await database.insert(pageTokensTable, [
    page("", "Weir", "The weir"),
    page("https://b.test/", "", []),
    page("https://c.test/", "", ["so ".repeat(20_000), { text: "Far", role: "heading" }, "so far so far"]),
    removal("x", 1),
  ]);
  expect(
    await database.rows(
      new Sql("SELECT term, frequency, positions, fields FROM postings WHERE term != 'so' ORDER BY term"),
    ),
  ).toEqual([
    { term: "far", frequency: 3, positions: [20_012, 20_018, 20_020], fields: ["heading", "body", "body"] },
    { term: "the", frequency: 1, positions: [9], fields: ["body"] },
    { term: "weir", frequency: 2, positions: [0, 10], fields: ["title", "body"] },
  ]);
}, 60_000);
