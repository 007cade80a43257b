import { mkdir, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readImport } from "../../jobs/import/readers/index.js";
import { scratchFolder } from "../support/scratch.js";

const SITE = "https://birds.test";
const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const lines = (...records) => records.map((record) => JSON.stringify(record)).join("\n");

async function readAll(path, options = {}) {
  const [pages, problems] = [[], []];
  for await (const record of readImport(path, options)) {
    if ("problem" in record) problems.push(`${record.place}: ${record.problem}`.replace(`${dirname(path)}/`, ""));
    else pages.push({ ...record, body: String(record.body) });
  }
  return { pages, problems };
}

async function readContent(content, options = {}) {
  const path = join(await scratchFolder(), "in");
  await writeFile(path, content);
  return readAll(path, options);
}

function record(type, url, block, extra = "") {
  const header = `WARC/1.1\r\nWARC-Type: ${type}\r\nWARC-Target-URI: ${url}\r\n${extra}`;
  return bytes(header, `Content-Length: ${bytes(block).length}\r\n\r\n`, block, "\r\n\r\n");
}
const response = (path, body, headers = "", status = 200) =>
  record(
    "response",
    `<${SITE}${path}>`,
    bytes(`HTTP/1.1 ${status} X\r\nContent-Type: text/html\r\n${headers}\r\n`, body),
  );

test.each([
  ["plain", (records) => bytes(...records)],
  ["gzipped whole", (records) => gzipSync(bytes(...records))],
  ["gzipped by record", (records) => bytes(...records.map((one) => gzipSync(one)))],
])("a WARC file, %s", async (_name, pack) => {
  const packed = gzipSync("tern");
  const chunked = bytes(
    "5\r\n",
    packed.subarray(0, 5),
    `\r\n${(packed.length - 5).toString(16)}\r\n`,
    packed.subarray(5),
    "\r\n0\r\n\r\n",
  );
  const encoded = "Transfer-Encoding: chunked\r\nContent-Encoding: gzip\r\n";
  const long = "\r\nWARC/1.1\r\n".repeat(20_000);
  const archive = pack([
    record("request", `${SITE}/a`, "GET /a HTTP/1.1\r\n\r\n"),
    record("response", "dns:birds.test", "127.0.0.1"),
    response("/a", long, "X-Robots-Tag: noindex\r\nX-Robots-Tag: nofollow\r\n"),
    response("/b", chunked, encoded),
    response("/c", "stored unpacked", encoded),
    response("/gone", "Not found", "", 404),
    record("resource", `${SITE}/d`, "gull", "Content-Type: text/plain\r\n"),
  ]);
  expect(await readContent(archive)).toMatchObject({
    pages: [
      { url: `${SITE}/a`, body: long, contentType: "text/html", robotsHeader: "noindex\nnofollow" },
      { url: `${SITE}/b`, body: "tern" },
      { url: `${SITE}/c`, body: "stored unpacked" },
      { url: `${SITE}/d`, body: "gull", contentType: "text/plain" },
    ],
    problems: [],
  });
});

test("a bad WARC record is reported by its number and the rest is read", async () => {
  const archive = bytes(
    "WARC/1.0\r\nContent-Length: many\r\n\r\nrubbish\r\n\r\n",
    response("/bomb", gzipSync("x".repeat(5000)), "Content-Encoding: gzip\r\n"),
    response("/large", "x".repeat(100_000)),
    response("/a", "owl"),
    response("/cut", "a long page").subarray(0, -10),
  );
  const { pages, problems } = await readContent(archive, { maxBytes: 1000 });
  expect(pages).toMatchObject([{ url: `${SITE}/a` }]);
  expect(problems).toEqual(
    [/record 1: .*Content-Length/, /2: .*limit/, /3: .*limit/, /5: .*ends inside/].map((p) => expect.stringMatching(p)),
  );
});

test.each([
  ["plain", (text) => text],
  ["gzipped", gzipSync],
  ["saved on Windows", (text) => `\uFEFF${text.replaceAll("\n", "\r\n\r\n")}`],
  ["in UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
])("JSON Lines, %s", async (_name, save) => {
  const text = lines(
    { url: `${SITE}/a`, html: "<p>Köln", published_at: 1767571200, language: null },
    { URL: `${SITE}/b`, title: "Owl", text: "Hunts", publishedAt: "2026-01-05", language: "en", links: ["a#top"] },
  );
  const { pages, problems } = await readContent(save(text));
  expect(problems).toEqual([]);
  expect(pages).toMatchObject([
    { body: "<p>Köln", contentType: "text/html; charset=utf-8", publishedAt: Date.UTC(2026, 0, 5) },
    { url: `${SITE}/b`, language: "en", links: [`${SITE}/a`], publishedAt: Date.UTC(2026, 0, 5) },
  ]);
  expect(JSON.parse(pages[1].body)).toMatchObject({ title: "Owl", text: "Hunts" });
});

test("a bad line is reported by its number and the rest is read", async () => {
  const records = lines(
    { text: "x" },
    { url: SITE },
    { url: SITE, text: "x".repeat(200) },
    { url: SITE, text: "x", published_at: "soon" },
  );
  const { pages, problems } = await readContent(`{"url\n${records}`, { maxBytes: 100 });
  expect(pages).toMatchObject([{ url: `${SITE}/`, publishedAt: 0 }]);
  expect(problems).toEqual(
    [/in:1: .*JSON/, /in:2: "url"/, /in:3: .*neither/, /in:4: .*limit/, /in:5: .*date/].map((p) =>
      expect.stringMatching(p),
    ),
  );
});

test("what a record loses is reported, and its page goes in", async () => {
  const { pages, problems } = await readContent(
    lines(
      { url: `${SITE}/a#one`, text: "One", published_at: { $date: "2026-01-31T00:00:00Z" } },
      { url: `${SITE}/a#two`, text: "Two", published_at: false },
      { url: `${SITE}/b`, title: "B", content: "Bee", published_at: { year: 2026 } },
      { url: `${SITE}/c`, title: "C", content: "Sea" },
    ),
  );
  expect(pages.map(({ publishedAt }) => publishedAt)).toEqual([Date.UTC(2026, 0, 31), 0, 0, 0]);
  expect(problems.join("\n")).toMatch(
    /^in:2: it replaces.*\nin:3: .* not a clear date.*\nin:3: "content" is ignored.*$/,
  );
});

test("a gzip file that is cut short gives its start and says so", async () => {
  const records = Array.from({ length: 5000 }, (_, page) => ({ url: `${SITE}/${page}`, text: "owl ".repeat(20) }));
  const { pages, problems } = await readContent(gzipSync(lines(...records)).subarray(0, -100));
  expect(pages.length).toBeGreaterThan(3000);
  expect(problems).toEqual([expect.stringMatching(/cut short/)]);
});

test("a folder gives its documents, and nothing hidden or outside it", async () => {
  const outer = await scratchFolder();
  const site = join(outer, "site");
  await mkdir(join(site, "sub"), { recursive: true });
  for (const name of ["../secret.txt", ".env.txt", "a.png", "sub/50% é#1.HTML"])
    await writeFile(join(site, name), name);
  await symlink(join(outer, "secret.txt"), join(site, "out.txt"));
  await symlink(join(site, ".env.txt"), join(site, "hidden.txt"));
  await symlink(site, join(site, "sub/loop"));
  expect(await readAll(site, { baseUrl: `${SITE}/docs` })).toMatchObject({
    pages: [{ url: `${SITE}/docs/sub/50%25%20%C3%A9%231.HTML` }],
    problems: ["site/out.txt: it is a link that leaves the folder"],
  });
});

test("what cannot be imported at all is refused with its cause", async () => {
  const folder = await scratchFolder();
  await expect(readAll(folder)).rejects.toThrow(/--base-url/);
  await expect(readAll(join(folder, "missing"))).rejects.toThrow(/does not exist/);
  await expect(readContent("url,title\n")).rejects.toThrow(/not WARC or JSON Lines/);
  await expect(readContent(JSON.stringify([{ url: SITE }], null, 2))).rejects.toThrow(/one record on each line/);
  expect((await readContent("")).problems).toEqual(["in: it holds no pages"]);
});
