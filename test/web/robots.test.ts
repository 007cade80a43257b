import fc from "fast-check";
import { expect, test } from "vitest";
import { MAX_ROBOTS_BYTES, parseRobots } from "../../web/robots.js";
import { directivesOf } from "../../web/robots-directives.js";
import { normalizeUrl } from "../../web/url.js";

const SITE = "https://birds.test";
const robots = (text) => parseRobots(Buffer.from(text), SITE);
const allows = (text, path) => robots(text).allows(normalizeUrl(path, SITE));

test.each([
  ["\uFEFFUser-agent: *\rDisallow: /a # note", "/a/b", false],
  ["User-agent: *\nDisallow: /\nUser-agent: FRESHET/1.0\nDisallow:", "/a", true],
  ["User-agent: Freshet\nDisallow: /a\nUser-agent: x\nDisallow: /\nUser-agent: freshet\nDisallow: /b", "/b", false],
  ["User-agent: Freshet\nSitemap: /s.xml\nUser-agent: other\nDisallow: /", "/a", false],
  ["User-agent: Freshet-News\nUser-agent: Fresh\nDisallow: /", "/a", true],
  ["Disallow: /", "/a", true],
  ["User-agent: *\nDisallow: /a\nAllow: /a", "/a", true],
  ["User-agent: *\nAllow: /a\nDisallow: /a/b", "/a/b", false],
  ["User-agent: *\nDisallow: /", "/robots.txt", true],
  ["User-agent: *\nDisallow: /voilà", "/voil%c3%a0", false],
  ["User-agent: *\nDisallow: /%7eann/%2A", "/~ann/*", false],
  ["User-agent: *\nDisallow: /*?q='", "/a?q='b", false],
])("%j on %s allows: %s", (text, path, expected) => {
  expect(allows(text, path)).toBe(expected);
});

test("wildcards match as a regular expression would", () => {
  const text = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
  const agrees = (pattern, end, path) => {
    const matches = new RegExp(`^/${pattern.replaceAll("*", ".*")}${end}`).test(`/${path}`);
    expect(allows(`User-agent: *\nDisallow: /${pattern}${end}`, `/${path}`)).toBe(!matches);
  };
  fc.assert(fc.property(text("a", "b", "*"), fc.constantFrom("", "$"), text("a", "b"), agrees), { numRuns: 2000 });
});

test("a rule of many wildcards is decided", () => {
  expect(allows(`User-agent: *\nDisallow: /${"*a".repeat(500)}*b$`, `/${"a".repeat(2000)}`)).toBe(true);
});

test("a rule that the size limit cuts short is dropped", () => {
  const [start, kept] = ["User-agent: *\nDisallow: /a\n#", "\nDisallow: /"];
  const text = `${start.padEnd(MAX_ROBOTS_BYTES - kept.length, "-")}${kept}private\n`;
  expect([allows(text, "/a"), allows(text, "/b")]).toEqual([false, true]);
});

test("the delay is the one given to Freshet, and sitemaps belong to everyone", () => {
  const text = "User-agent: *\nCrawl-delay: 0.5\nUser-agent: slow\nCrawl-delay: 60\nSitemap: /ö.xml\nSitemap: /ö.xml";
  expect(robots(text)).toMatchObject({ crawlDelayMs: 500, sitemaps: [`${SITE}/%C3%B6.xml`] });
  expect(robots("User-agent: *\nCrawl-delay: soon").crawlDelayMs).toBeUndefined();
});

test.each([
  ["", [], false, false],
  ["NOINDEX", [], true, false],
  ["", ["index, nofollow"], false, true],
  ["", ["noindex nofollow"], true, true],
  ["none", ["all"], true, true],
  ["otherbot: noindex, nofollow", [], false, false],
  ["otherbot: noindex\nnofollow", [], false, true],
  ["otherbot: nofollow, Freshet: noindex", [], true, false],
  ["max-image-preview: none", ["max-snippet:-1, nofollow"], false, true],
  ["unavailable_after: Friday, 25 Jun 2100 15:00:00 GMT, noindex", [], true, false],
])("the header %j with the tags %j", (header, tags, noindex, nofollow) => {
  expect(directivesOf(header, tags)).toEqual({ noindex, nofollow });
});
