// The large inputs here are sized so that work in the square of their length would outlast the test's time limit.
import { deflateSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createConverter } from "../../text/reading/converted/apart.js";
import * as limits from "../../text/reading/limits.js";
import { LinkList } from "../../text/reading/links.js";
import { traitsOf } from "../../text/traits.js";
import { normalizeUrl } from "../../web/url.js";
import { docx, HOME, mainText, pdf, read, wordParagraph } from "./documents.js";

const PIECES =
  `< > </ /> = " ' & &amp; &#0; &#xD800; &# <!-- --> <![CDATA[ <? <p> </p> <div> </div> <a <a> </a> href= href=#
  <b> <h1> </h2> <dt> <dfn> <li> <td> <table> <main> <nav> <svg> <title> <script> </script> <time> <meta <base <x-y> id=
  style= hidden content= lang= owl . / ../ http:// [ ] ]( ) ![ * _ \` # - --- | : \\ é 日 \ud83e \u00ad ¶ \x01`
    .split(/[ \n]+/)
    .concat(" ", "\n", "\n\n");
const soup = (maxLength) => fc.array(fc.constantFrom(...PIECES), { maxLength, size: "max" }).map((all) => all.join(""));
const names = fc.constantFrom("a.html", "a.html", "a.md", "a.txt");

async function expectSoundOrRefused(body, name) {
  const page = await read(body, { name }).catch((error) => {
    expect(error).toBeInstanceOf(limits.Unreadable);
  });
  if (!page) return;
  const texts = [...page.blocks, ...page.links].map(({ text }) => text).concat(page.title, page.description);
  expect(texts.filter((text) => !text.isWellFormed() || /[^ -\uffff]|^ | $| {2}/.test(text))).toEqual([]);
  expect(page.links.filter(({ url }) => normalizeUrl(url) !== url)).toEqual([]);
  expect(traitsOf(page).textSpam).toBeLessThanOrEqual(1);
}

test("any soup of markup gives tidy text and normal links", async () => {
  await fc.assert(fc.asyncProperty(soup(80), names, expectSoundOrRefused), { numRuns: 1500 });
});

test("any bytes are read or refused", async () => {
  await fc.assert(fc.asyncProperty(fc.uint8Array({ maxLength: 300, size: "max" }), names, expectSoundOrRefused));
});

test("any few pieces, repeated for half a megabyte, are read or refused", async () => {
  const repeated = fc.tuple(soup(4), soup(4)).map(([lead, unit]) => lead + "".padEnd(500_000, unit));
  await fc.assert(fc.asyncProperty(repeated, fc.constantFrom("a.html", "a.txt"), expectSoundOrRefused), {
    numRuns: 25,
  });
});

test("a PDF or Word file with damaged bytes is read or refused", async () => {
  const files = { "a.pdf": pdf([[[12, 700, "Owls hunt"]]]), "a.docx": await docx(wordParagraph("Owls hunt")) };
  const damage = fc.array(fc.tuple(fc.nat(2000), fc.nat(255)), { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...Object.keys(files)), damage, (name, changes) => {
      const body = Buffer.from(files[name]);
      for (const [at, byte] of changes) body[at % body.length] = byte;
      return expectSoundOrRefused(body, name);
    }),
    { numRuns: 60 },
  );
});

test("the short cut for plain links gives what a URL parser does", () => {
  const pieces =
    "a b.c - _ . .. / / ../ ./ // ? # % %2e %41 ; : @ \\ é http:// https://Terns.test :443 :x ;jsessionid=1";
  const address = fc.array(fc.constantFrom(...pieces.split(" ")), { maxLength: 7 }).map((all) => all.join(""));
  fc.assert(
    fc.property(address, address, (path, href) => {
      const base = normalizeUrl(HOME + path);
      expect(new LinkList(base).resolve(href)).toBe(normalizeUrl(href, base));
    }),
    { numRuns: 5000 },
  );
});

test.each([
  ["stray end tags in deep markup", "<div>".repeat(19_000) + "</span></h1>".repeat(300_000)],
  ["a tag with endless attributes", `<i ${"id=a b ".repeat(400_000)}>`],
  ["made-up tags", Array.from({ length: 100_000 }, (_, at) => `<t${at}/>`).join("")],
  ["a long address around many texts", `<a href=${"é".repeat(4_000_000)}#>${"<i>¶</i>".repeat(500_000)}</a>`],
  ["deep JSON-LD", `<script type=application/ld+json>${"[".repeat(500_000)}${"]".repeat(500_000)}</script>`],
])("the text after %s is read", async (_, html) => {
  expect(mainText(await read(`${html}<p>Owls`))).toBe("Owls");
});

test.each([
  ["deep markup", "a.html", () => "<b>".repeat(1_000_000), "nested more than 20000 deep"],
  ["endless elements", "a.html", () => "<br>".repeat(2_000_001), "more than 2000000 elements"],
  ["a huge file", "a.txt", () => Buffer.alloc(limits.MAX_DOCUMENT_BYTES + 1), "larger than 64 MB"],
  ["a zip bomb", "a.docx", () => docx(" ".repeat(limits.MAX_UNZIPPED_BYTES)), "unzips to more than 16 MB"],
  ["deep Word markup", "a.docx", () => docx("<w:p>".repeat(9000) + "</w:p>".repeat(9000)), "damaged"],
])("%s is refused with a reason", async (_, name, make, reason) => {
  await expect(read(await make(), { name })).rejects.toThrow(reason);
});

test("entities that a Word file declares are not expanded", async () => {
  const entities = Array.from({ length: 9 }, (_, at) => `<!ENTITY e${at + 1} "${`&e${at};`.repeat(10)}">`).join("");
  const file = await docx(wordParagraph("&e9;"), { doctype: `<!DOCTYPE x [<!ENTITY e0 "ha">${entities}]>` });
  await expect(read(file, { name: "a.docx" })).rejects.toThrow("damaged");
});

test("a long Markdown link that is used over and over does not multiply the file's size", async () => {
  const page = await read(`[a]: x "${"y".repeat(40_000)}"\n\n${"[a] ".repeat(14_000)}`, { name: "a.md" });
  expect(mainText(page)).toMatch(/^a .*\[a\]$/);
});

test("a long base address does not multiply a page's size, nor do endless links", async () => {
  const anchors = Array.from({ length: 60_000 }, (_, at) => `<a href=${at}></a>`).join("");
  expect((await read(anchors)).links.length).toBeCloseTo(limits.MAX_LINKS, -1);
  expect((await read(`<base href=/${"a".repeat(8000)}/>${anchors}`)).links.length).toBeLessThan(1100);
});

test("a PDF bomb costs its process, and the next file is read", async () => {
  const convert = createConverter({ maxBytes: 200 * 2 ** 20 });
  const asPdf = (content) => ({ fileType: "pdf", url: HOME, content });
  const stream = deflateSync(deflateSync(Buffer.alloc(250 * 2 ** 20), { level: 1 }));
  const bomb = asPdf(pdf([{ stream, filters: "/FlateDecode /FlateDecode" }]));
  await expect(convert(bomb)).rejects.toThrow("more than 200 MB of memory");
  expect(mainText(await convert(asPdf(pdf([[[12, 700, "Owls"]]]))))).toBe("Owls");
  await expect(createConverter({ maxMs: 1 })(bomb)).rejects.toThrow("s to read");
});
