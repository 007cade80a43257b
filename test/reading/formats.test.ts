import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fileTypeOf } from "../../text/reading/file-types.js";
import { run, runJson } from "../support/freshet.js";
import { scratchFolder } from "../support/scratch.js";
import { docx, HOME, mainText, pdf, read, textsOf, wordParagraph } from "./documents.js";

const urlsOf = ({ links }) => links.map(({ url }) => url);

test.each([
  ["Text/HTML; charset=utf-8", "a.pdf", "html"],
  ["text/plain", "README.md", "md"],
  ["text/plain", "source.html", "txt"],
  ["application/octet-stream", "a.DOCX?v=2", "docx"],
  ["application/octet-stream", "a.bin", undefined],
  [undefined, "about", "html"],
  ["text/html\ntext/html; charset=utf-8", "tags/vue.js", "html"],
  [undefined, "app.js", undefined],
  ["image/png", "a.html", undefined],
  ["application/x.freshet.page+json", "a", undefined],
])("%s at %s is read as %s", (contentType, name, fileType) => {
  expect(fileTypeOf(contentType, HOME + name)).toBe(fileType);
});

test("plain text has paragraphs, underlined headings and written addresses, and its markup stays text", async () => {
  const text = "\ufeffOwls\r\n====\r\n\r\nThey <b>hunt\r\nat night.\r\n\r\nSee https://terns.test/a.\r\n";
  const page = await read(text, { name: "owls.txt" });
  expect([page.title, urlsOf(page)]).toEqual(["Owls", ["https://terns.test/a"]]);
  expect(mainText(page)).toBe("Owls|They <b>hunt at night.|See https://terns.test/a.");
});

test.each([
  ["a.txt", "Owls  \r====  \r\r\x1b[32mHoot\x1b[0m"],
  ["a.md", "---\rtitle: Owls\r---\rHoot"],
])("%s may have old line ends, stray spaces and colour codes", async (name, text) => {
  const page = await read(text, { name });
  expect([page.title, textsOf(page, "body")]).toEqual(["Owls", ["Hoot"]]);
});

test.each([
  ["short", ""],
  ["long", "\n".repeat(200_000)],
])("a %s Markdown file has front matter, headings and links", async (_, padding) => {
  const front = "---\r\ntitle: 'Owls: a guide'\r\ndate: 2024-03-05\r\nlang: en-GB\r\nsummary: Short\r\n---\r\n";
  const page = await read(`${front}# Owls\n\nSee *the* [terns](terns.md) or notes.md.${padding}`, { name: "owls.md" });
  expect(page).toMatchObject({ title: "Owls: a guide", description: "Short", region: "GB" });
  expect([page.publishedAt, urlsOf(page)]).toEqual([Date.UTC(2024, 2, 5), [`${HOME}terns.md`]]);
  expect(mainText(page)).toBe("Owls|See the terns or notes.md.");
});

const REPORT = [
  [
    [24, 700, "Barn owls"],
    [11, 650, "The barn owl of Köln hunts over the marsh, and its hear-"],
    [11, 637, "ing is the best of any bird."],
  ],
  [
    [16, 700, "Diet"],
    [11, 650, "It eats voles."],
  ],
];

test("a PDF has paragraphs, headings that lead to their page, and links", async () => {
  const file = pdf(REPORT, { info: "/Title (Microsoft Word - x.doc)", link: "https://terns.test/" });
  const page = await read(file, { name: "owls.pdf" });
  expect(page).toMatchObject({ fileType: "pdf", title: "Barn owls", language: "en" });
  expect(urlsOf(page)).toEqual(["https://terns.test/"]);
  expect(page.blocks.map(Object.values)).toEqual([
    ["Barn owls", "heading", 1, "page=1"],
    ["The barn owl of Köln hunts over the marsh, and its hearing is the best of any bird.", "body", 0, ""],
    ["Diet", "heading", 2, "page=2"],
    ["It eats voles.", "body", 0, ""],
  ]);
});

test("a Word file has a title, headings, tables and links", async () => {
  const link = '<w:p><w:hyperlink r:id="link"><w:r><w:t>Terns</w:t></w:r></w:hyperlink></w:p>';
  const table = `<w:tbl><w:tr><w:tc>${wordParagraph("a &lt;b&gt;")}</w:tc></w:tr></w:tbl>`;
  const file = await docx(wordParagraph("Diet", "Heading1") + table + link, { title: "Owls &amp; co" });
  const page = await read(file, { name: "owls.docx" });
  expect([page.title, textsOf(page, "heading"), mainText(page)]).toEqual(["Owls & co", ["Diet"], "Diet|a <b>|Terns"]);
  expect(urlsOf(page)).toEqual(["https://terns.test/"]);
});

const secret = `<${"ab".repeat(32)}>`;
const LOCK = `/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${secret} /U ${secret} >>`;

test.each([
  ["scan.pdf", pdf([[]]), "has no text"],
  ["locked.pdf", pdf(REPORT, { trailer: LOCK }), "needs a password"],
  ["broken.pdf", "%PDF-1.4 and no more", "The PDF file is damaged"],
  ["broken.docx", "PK and no more", "The Word file is damaged"],
  ["old.docx", Buffer.from("d0cf11e0a1b11ae1", "hex"), "old .doc format"],
  ["binary.txt", Buffer.alloc(100), "binary data"],
  ["owl.png", "", "are not indexed"],
])("%s is refused with its reason", async (name, body, reason) => {
  await expect(read(body, { name })).rejects.toThrow(reason);
});

test("freshet import indexes each format, and says why a file is missing", async () => {
  const [folder, data] = [await scratchFolder(), await scratchFolder()];
  const files = {
    "a.html": Buffer.from("<meta charset=latin1><title>Köln</title>Voles in the park", "latin1"),
    "b.txt": "Voles in the field",
    "c.md": "# Notes\nVoles in the barn",
    "d.pdf": pdf(REPORT),
    "e.docx": await docx(wordParagraph("Voles in the hedge"), { title: "Survey" }),
    "deep.html": `${"<div>".repeat(50_000)}Voles`,
    "scan.pdf": pdf([[]]),
  };
  for (const [name, body] of Object.entries(files)) await writeFile(join(folder, name), body);
  await run(["import", folder, "--base-url", HOME, "--data", data]);
  const { hits } = await runJson(["search", "voles", "--data", data]);
  expect(hits.map(({ title }) => title).sort()).toEqual(["Barn owls", "Köln", "Notes", "Survey", "b.txt"]);
  const failed = "SELECT reason FROM crawl_list WHERE status = 'failed' ORDER BY url";
  expect((await runJson(["sql", failed, "--data", data])).rows).toEqual([
    { reason: expect.stringContaining("nested more than 20000 deep") },
    { reason: expect.stringContaining("has no text") },
  ]);
});

test("a tag that Markdown names in its prose swallows nothing", async () => {
  const page = await read("Set the <title> tag.\n\nSee [terns](terns).", { name: "a.md" });
  expect([mainText(page), urlsOf(page)]).toEqual(["Set the <title> tag.|See terns.", [`${HOME}terns`]]);
});

test("a PDF's text may be in one of the predefined Chinese encodings", async () => {
  const font = `/Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts [<< /Type /Font
    /Subtype /CIDFontType0 /BaseFont /STSong-Light /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >>
    /FontDescriptor << /Type /FontDescriptor /FontName /STSong-Light /Flags 6 >> >>]`;
  const text = Buffer.from("水獭", "utf16le").swap16().toString("latin1");
  expect(mainText(await read(pdf([[[12, 700, text]]], { font }), { name: "a.pdf" }))).toBe("水獭");
});
