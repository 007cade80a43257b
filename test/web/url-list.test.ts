import { expect, test } from "vitest";
import { readUrlList } from "../../web/url-list.js";

const [A, B] = ["https://a.example/1", "https://b.example/x,y"];
const read = (text) => readUrlList(Buffer.from(text));

test.each([
  ["lines", `${A}\n${B}\n${A}`],
  ["a title, comments and old line ends", `My sites\r\r# first\r${A} # good\r  ${B}  \r`],
  ["no schemes", "URL\na.example/1\nb.example/x,y\n"],
  ["bullets and Markdown", `- [One](${A})\n2. <${B}>`],
  ["one line", `${A}; ${B}`],
  ["labels", `One: ${A}\nTwo: ${B}`],
  ["one quoted column", `url\n${A}\n"${B}"`],
  ["CSV", `\uFEFFTitle,URL\r\n"One,\nmore",${A}\r\n,\r\nTwo,"${B}"\r\n`],
  ["semicolons under a title", `Sites of https://c.example/;\n\nName;Address\nOne;${A}\nTwo;${B}`],
  ["Excel's separator line", `sep=;\n${A};1\n${B};2`],
  ["tabs without a header", `${A}\tOne\n${B}\tTwo`],
  ["commas without a header", `1,${A}\n2,"${B}"`],
  ["several columns of URLs", `image_url,url\nhttps://c.example/1,${A}\nhttps://c.example/2,"${B}"`],
  ["a column of pictures", `Name,Image URL,Product URL\n1,https://c.example/1,${A}\n2,https://c.example/2,"${B}"`],
  ["permalinks", `ID,Permalink,Source URL\n1,${A},https://c.example/1\n2,"${B}",https://c.example/2`],
  ["tabs with bare quotes", `Title\tURL\n"Hello\t${A}\nA 27" screen\t${B}`],
  ["tabs with quoted cells", `Title\tURL\n"One\nmore"\t"${A}"\n"A ""big"" one"\t${B}`],
  ["UTF-16", Buffer.from(`\uFEFFurl\tnote\n${A}\tx\n${B}\ty`, "utf16le")],
  [
    "bookmarks",
    `<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><p><DT><A HREF="${A}" ICON="data:,">1</A><DT><A HREF="${B}">2</A>`,
  ],
])("%s", (_name, text) => {
  expect(read(text)).toEqual({ kind: "pages", urls: [A, B], problems: [] });
});

test("OPML is a list of feeds", () => {
  const opml = `<?xml version="1.0"?><opml><outline xmlUrl="${A}" htmlUrl="${B}"/><!-- <outline xmlUrl="${B}"/> --></opml>`;
  expect(read(opml)).toEqual({ kind: "feeds", urls: [A], problems: [] });
});

test.each([
  [`htp://c.example/\n${A}\n\nowls`, [1, 4]],
  [`url,note\n,forgotten\n${A},x\nhttps://ann:hunter2@c.example/,y`, [2, 4]],
  [`<dl>\n<a href="${A}">1</a>\n<a href="javascript:go()">2</a>`, [3]],
  [`${A}\nhttps://c.example/Barn owl`, [2]],
])("a bad line in %j is reported and the rest is read", (text, lines) => {
  const { urls, problems } = read(text);
  expect([urls, problems.map(({ line }) => line)]).toEqual([[A], lines]);
  expect(JSON.stringify(problems)).not.toContain("hunter2");
});

test.each([
  [`${A},One\n${A}2,Two`, /Add a first line/],
  [`url,note\n${A},x\n${A},"open`, /line 3/],
  ["\n# later\n", /no URLs/],
  ["PK\x03\x04\0\0", /Save a spreadsheet as CSV/],
  [`{"url": "${A}"}`, /JSON/],
])("%j is refused with its cause", (text, cause) => {
  expect(() => read(text)).toThrow(cause);
});
