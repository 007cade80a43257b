import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { parseFeed } from "../../web/feed.js";
import { parseSitemap } from "../../web/sitemap.js";
import { readUrlList } from "../../web/url-list.js";

const SITE = "https://birds.test";
const DAY = Date.UTC(2026, 0, 5);
const feedOf = (text) => parseFeed(Buffer.from(text), `${SITE}/news/feed`, "");
const sitemapOf = (body) => parseSitemap(Buffer.from(body), `${SITE}/sitemap.xml`);
const rss = (items) => `<rss><channel>${items}</channel></rss>`;
const NEWS_SITEMAP = `<m:urlset xmlns:m="http://www.sitemaps.org/schemas/sitemap/0.9"
    xmlns:n="http://www.google.com/schemas/sitemap-news/0.9">
  <m:url><image:image><image:loc>${SITE}/a.png</image:loc></image:image><m:loc> ${SITE}/a?x=1&amp;y=2 </m:loc>
    <n:news><n:title>Thaw</n:title><n:publication_date>2026-01-05</n:publication_date></n:news></m:url>
  <m:url><m:loc><![CDATA[/b]]></m:loc><m:lastmod>2026-01-05</m:lastmod></m:url>
  <m:url><m:loc>/b#again</m:loc></m:url></m:urlset>`;

describe("feeds", () => {
  test("RSS, with HTML's entities and bare ampersands", () => {
    const feed = feedOf(`<rss xmlns:a="http://www.w3.org/2005/Atom"><channel><title>Wire</title><ttl>5</ttl>
      <a:link rel="self" href="feed"/><a:link rel="hub" href="https://hub.test"/><link>/</link>
      <item><title>Caf&eacute; & bar</title><link>1?a=1&copy=2&utm_source=rss</link>
        <description><![CDATA[<p>Salt &amp;</p><p>pepper</p><script>x()</script>]]></description>
        <pubDate>Sun, 04 Jan 2026 16:00:00 PST</pubDate></item></channel></rss>`);
    expect(feed).toEqual({
      title: "Wire",
      home: `${SITE}/`,
      hub: "https://hub.test/",
      self: `${SITE}/news/feed`,
      language: "",
      ttlSeconds: 300,
      items: [
        {
          url: `${SITE}/news/1?a=1&copy=2`,
          title: "Café & bar",
          summary: "Salt & pepper",
          publishedAt: DAY,
          updatedAt: 0,
        },
      ],
    });
  });

  test("Atom, with xml:base and XHTML", () => {
    const { items } = feedOf(`<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/blog/"><entry xml:base="2026/">
      <source><title>Elsewhere</title></source><link rel="enclosure" href="a.mp3"/><link href="a"/>
      <title type="text">The &lt;/p&gt; tag</title><updated>2026-01-05T00:00:00Z</updated>
      <content type="xhtml"><div>Owls <b>hunt</b></div></content></entry></feed>`);
    expect(items).toEqual([
      { url: `${SITE}/blog/2026/a`, title: "The </p> tag", summary: "Owls hunt", publishedAt: 0, updatedAt: DAY },
    ]);
  });

  test("RDF, JSON Feed and a news sitemap", () => {
    const rdf = `<rdf:RDF xmlns="http://purl.org/rss/1.0/" xmlns:d="http://purl.org/dc/elements/1.1/"><channel/>
      <item rdf:about="${SITE}/a"><title>Thaw</title><d:date>2026-01-05</d:date></item></rdf:RDF>`;
    const json = JSON.stringify({ items: [null, { id: 1, url: "/a", title: "Thaw", date_published: "2026-01-05" }] });
    for (const text of [rdf, json, NEWS_SITEMAP]) {
      expect(feedOf(text).items[0]).toMatchObject({
        url: expect.stringContaining(`${SITE}/a`),
        title: "Thaw",
        publishedAt: DAY,
      });
    }
  });

  test("an item needs a web address, which its id may give", () => {
    const { items } = feedOf(
      rss(`<item><guid>${SITE}/a</guid></item><item><guid isPermaLink="false">${SITE}/b</guid></item>
        <item><guid>17</guid></item><item><link>javascript:go()</link></item>`),
    );
    expect(items.map(({ url }) => url)).toEqual([`${SITE}/a`]);
  });

  test("an RSS title is HTML only when it surely is", () => {
    const titleOf = (title) => feedOf(rss(`<item><link>/</link><title>${title}</title></item>`)).items[0].title;
    expect(titleOf("The &lt;select&gt; element")).toBe("The <select> element");
    expect(titleOf("&lt;b&gt;Owls&lt;/b&gt; &amp;amp; bats")).toBe("Owls & bats");
  });

  test("the charset comes from the header or the declaration", () => {
    const latin = (start) => Buffer.from(start + rss("<title>Köln</title>"), "latin1");
    expect(parseFeed(latin(""), SITE, "text/xml; charset=ISO-8859-1").title).toBe("Köln");
    expect(parseFeed(latin('<?xml version="1.0" encoding="ISO-8859-1"?>'), SITE, "").title).toBe("Köln");
  });

  test("a base too long for a URL is ignored", () => {
    const { items } = feedOf(`<feed xml:base="/${"a".repeat(5000)}/"><entry><link href="a"/></entry></feed>`);
    expect(items).toMatchObject([{ url: `${SITE}/news/a` }]);
  });

  test("declared entities are never expanded", () => {
    const doctype = '<!DOCTYPE rss [<!ENTITY a "owl"><!ENTITY b "&a;&a;">]>';
    expect(feedOf(doctype + rss("<title>&b;</title>")).title).toBe("&b;");
  });

  test.each([
    ["", /empty/],
    ["<!doctype html><html><body>Sign in", /HTML page/],
    ['{"error": 1}', /no list of items/],
    [rss("<a>".repeat(300)), /nested/],
    [rss("<a/>".repeat(200_001)), /too many/],
  ])("what is no feed is refused, case %#", (text, reason) => {
    expect(() => feedOf(text)).toThrow(reason);
  });

  test("OPML gives its feeds at any depth", () => {
    const opml = `<opml><body><outline text="a > b"><outline xmlUrl="feed://a.test/f?x&amp;y"/></outline></body></opml>`;
    expect(readUrlList(Buffer.from(opml)).urls).toEqual(["http://a.test/f?x&y"]);
  });
});

describe("sitemaps", () => {
  test.each([(text) => text, gzipSync])("pages and news under any prefix, case %#", (pack) => {
    expect(sitemapOf(pack(NEWS_SITEMAP)).pages).toEqual([
      { url: `${SITE}/a?x=1&y=2`, lastModified: DAY, news: { title: "Thaw", publishedAt: DAY } },
      { url: `${SITE}/b`, lastModified: DAY },
    ]);
  });

  test("an index lists sitemaps", () => {
    const index = "<sitemapindex><sitemap><loc>/1.xml</loc></sitemap></sitemapindex>";
    expect(sitemapOf(index)).toEqual({ pages: [], sitemaps: [`${SITE}/1.xml`] });
  });

  test.each([
    ["text", `\uFEFF${SITE}/a\r\n\r\nnot a URL\r\n`],
    ["RSS", rss("<item><link>/a</link></item>")],
    ["XML that is cut off", "<urlset><url><loc>/a</loc></url><url><loc>/ha"],
    [
      "XML after a server's warning",
      '<b>Warning</b>: slow<br/><?xml version="1.0"?><urlset><url><loc>/a</loc></url></urlset>',
    ],
  ])("%s gives its whole addresses", (_name, text) => {
    expect(sitemapOf(text).pages).toEqual([{ url: `${SITE}/a`, lastModified: 0 }]);
  });

  test("a web page, plain words and a gzip bomb are refused", () => {
    expect(() => sitemapOf("<title>Home</title>")).toThrow(/HTML page/);
    expect(() => sitemapOf("Not found")).toThrow(/not a sitemap/);
    expect(() => sitemapOf(Buffer.concat(Array(60).fill(gzipSync(Buffer.alloc(2 ** 20)))))).toThrow(/larger than/);
  });
});
