import fc from "fast-check";
import { expect, test } from "vitest";
import { UserError } from "../../platform/errors.js";
import { trapIn } from "../../web/traps.js";
import { hostOf, normalizeUrl, originOf, parseUserUrl, scopeOf } from "../../web/url.js";

const SITE = "https://birds.test";

test.each([
  ["/café", "/caf%C3%A9"],
  ["/caf%c3%a9#menu", "/caf%C3%A9"],
  [" /x/../%7Eowl/%41\n", "/~owl/A"],
  ["/a%2fb?q=a%26b+c", "/a%2Fb?q=a%26b+c"],
  ["/a|b^c?d=|", "/a%7Cb%5Ec?d=%7C"],
  ["/100%?x=%", "/100%?x=%"],
  ["/?", "/"],
  ["/?b=2&utm_source=x&a=1&fbclid=y&", "/?b=2&a=1"],
  ["/cart;jsessionid=AB12?PHPSESSID=9&item=4", "/cart?item=4"],
  [`/t?sid=${"3f".repeat(16)}&p=2`, "/t?p=2"],
  ["/t?sid=17&session_id=keynote&gclid_help", "/t?sid=17&session_id=keynote&gclid_help"],
  ["HTTPS://ann:secret@BIRDS.test:443/@ann", "/@ann"],
])("%j is spelled %j", (href, path) => {
  expect(normalizeUrl(href, `${SITE}/owls/`)).toBe(SITE + path);
});

test("only http and https have a normal form", () => {
  for (const href of ["mailto:a@birds.test", "javascript:go()", "http://", "owls", "blob:https://birds.test/1"]) {
    expect(normalizeUrl(href)).toBeUndefined();
  }
});

const hrefs = (pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => `/p${parts.join("")}`);
const PIECES = [..."/.?&=;#@|^'é 4a\\", "%2e", "%2F", "%34", "%31", "%25", "%c3%a9", "%26"];

test("a normal form is its own normal form, and a browser leaves it alone", () => {
  const awkward = hrefs([...PIECES, "%", "..", ";jsessionid=1", "utm_a=1", "%75tm_a"]);
  const isStable = (href) => {
    const url = normalizeUrl(href, SITE);
    expect([normalizeUrl(url), new URL(url).href]).toEqual([url, url]);
  };
  fc.assert(fc.property(awkward, isStable), { numRuns: 5000 });
});

test("a server reads the same segments and parameters from the normal form", () => {
  const asRead = (url) => [url.pathname.split("/").map(decodeURIComponent), [...url.searchParams]];
  const readsAlike = (href) => {
    expect(asRead(new URL(normalizeUrl(href, SITE)))).toEqual(asRead(new URL(href, SITE)));
  };
  fc.assert(fc.property(hrefs(PIECES), readsAlike), { numRuns: 2000 });
});

test.each([
  ["  birds.example/docs ", "https://birds.example/docs"],
  ["localhost:3000", "http://localhost:3000/"],
  ["wiki/Barn owl", "http://wiki/Barn%20owl"],
  ["10.0.0.7/a", "http://10.0.0.7/a"],
  ["birds.example:80", "http://birds.example/"],
  ["birds.example:8443/@ann", "https://birds.example:8443/@ann"],
  ["[::1]:8080", "http://[::1]:8080/"],
  ["<https://birds.test/a>", "https://birds.test/a"],
  ["“bücher.example”", "https://xn--bcher-kva.example/"],
  ["birds.example/go?to=http://a.test/@b", "https://birds.example/go?to=http://a.test/@b"],
])("typing %j means %j", (typed, url) => {
  expect(parseUserUrl(typed)).toBe(url);
});

test.each([
  [" ", /empty/],
  ["ftp://birds.test/", /not an http/],
  ["./site", /path/],
  ["ann@birds.test", /email/],
  ["https//birds.test", /colon/],
  ["http://birds.test:99999/", /host or port/],
  ["barn owls", /host or port/],
  ["http://a.test/ http://b.test/", /more than one/],
])("typing %j is refused with its cause", (typed, cause) => {
  expect(() => parseUserUrl(typed)).toThrow(UserError);
  expect(() => parseUserUrl(typed)).toThrow(cause);
});

test.each([
  "https://ann:hunter2@a.test/",
  "ann:hunter2@a.test//x",
  "ftp://ann:hunter2@a.test",
  "http://ann:hunter2/#@a b",
])("the password in %j is not repeated", (typed) => {
  expect(() => parseUserUrl(typed)).toThrow(/^(?!.*hunter2).*password/);
});

test("host and origin agree with the URL parser", () => {
  const urls = fc.oneof(fc.webUrl({ authoritySettings: { withPort: true, withIPv6: true } }), fc.constant("http://a/"));
  fc.assert(
    fc.property(urls, (href) => {
      const url = normalizeUrl(href);
      fc.pre(url !== undefined);
      expect([hostOf(url), originOf(url)]).toEqual([new URL(url).hostname, new URL(url).origin]);
    }),
  );
});

test("a scope is the directory, whatever the query holds", () => {
  expect(scopeOf(`${SITE}/docs/a.html?next=/b/c`)).toBe(`${SITE}/docs/`);
  expect(scopeOf(`${SITE}/docs`)).toBe(`${SITE}/`);
});

const NOW = Date.UTC(2026, 0, 1);

test.each([
  "/api/java.base/java/lang/",
  "/2002/02/02/02/",
  "/tiles/0/0/0.png",
  "/owl/owl/tree/main/owl/owl/a.py",
  "/calendar/2027/03/",
  "/issues/2099/1",
  "/events/2050-5k-run",
  "/event/2451/1",
  "/find?tag=a&tag=b&tag=c&tag=d",
])("%s is no trap", (path) => {
  expect(trapIn(SITE + path, NOW)).toBeUndefined();
});

test.each([
  ["a relative link", (url) => `${url}x/y/`, 3],
  ["one segment", (url) => `${url}a/`, 5],
  ["slashes", (url) => `${url}/`, 4],
  ["a counter in the path", (url, step) => `${url}${step}/`, 25],
  ["one parameter", (url) => `${url}${url.includes("?") ? "&" : "?"}a=1`, 3],
  ["new parameters", (url, step) => `${url}${url.includes("?") ? "&" : "?"}p${step}=1`, 21],
  ["a return address", (url) => `${SITE}/in?next=${encodeURIComponent(url)}`, 5],
  ["a calendar", (_url, step) => `${SITE}/c?month=1&year=${2026 + step}`, 6],
  ["a long name", (url) => url + "a".repeat(700), 3],
])("a URL that grows by %s is stopped", (_name, grow, steps) => {
  let url = `${SITE}/d/`;
  for (let step = 1; step <= steps; step++) url = grow(url, step);
  expect(trapIn(url, NOW)).toBeTypeOf("string");
});
