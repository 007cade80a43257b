import { describe, expect, test } from "vitest";
import { plainTextOf } from "../../text/reading/read-page.js";
import { HOME, mainText, paragraph, read, textsOf } from "./documents.js";

const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const hex = (digits) => Buffer.from(digits, "hex");
const PRIVET_1251 = hex("cff0e8e2e5f2");
const titled = (head, title) => bytes(head, "<title>", title, "</title>");

describe("the charset", () => {
  const late = `<style>${" ".repeat(9000)}</style><meta charset=windows-1251>`;
  test.each([
    ["a meta tag", titled("<meta charset=windows-1251>", PRIVET_1251), "", "Привет"],
    ["a late meta tag", titled(late, PRIVET_1251), "", "Привет"],
    ["the header, over a meta tag", titled("<meta charset=utf-8>", PRIVET_1251), '; charset="CP1251"', "Привет"],
    ["a meta tag, when the header's is unknown", titled("<meta charset=cp1251>", PRIVET_1251), ";charset=x", "Привет"],
    ["a byte-order mark, over the header", titled("\ufeff", "Köln"), "; charset=latin1", "Köln"],
    ["UTF-16", Buffer.from("\ufeff<title>Köln</title>", "utf16le"), "", "Köln"],
    [
      "http-equiv",
      titled('<meta http-equiv=Content-Type content="text/html;charset=sjis">', hex("93fa967b")),
      "",
      "日本",
    ],
    ["Latin-1, which means windows-1252", titled("<meta charset=iso-8859-1>", hex("933580")), "", "“5€"],
    ["no comment's", titled("<!-- <meta charset=koi8-r> -->", "Köln"), "", "Köln"],
    ["UTF-8, when none is named", titled("", "Köln"), "", "Köln"],
    ["UTF-8 even where a byte does not fit", titled("", bytes("Köln ", hex("f6"))), "", "Köln \ufffd"],
  ])("is %s", async (_, body, parameter, title) => {
    expect((await read(body, { contentType: `text/html${parameter}` })).title).toBe(title);
  });
});

test.each([
  ["blocks part words", "<div>a</div><div>b</div>c<br>d<table><td>e<td>f</table>", "a|b|c d|e|f"],
  ["inline tags do not", "<b>O</b>w<wbr>l<span> </span>s", "Owl s"],
  ["links side by side do", "<a href=a>One</a><a href=b>Two</a>", "One Two"],
  ["entities", "&lt;a&gt; &amp;amp; &copy 5&nbsp;kg &#x1F989; &bogus; R&D", "<a> &amp; © 5 kg 🦉 &bogus; R&D"],
  ["soft hyphens and controls", "Schnee&shy;eule\0\n\t x", "Schneeeule x"],
  ["capital tags", "<P CLASS=x>a<DIV>b</div>", "a|b"],
  ["no code", "a<script>if(1<2)'<p>x'</script><style>p{}</style><!-- c --><template>t</template> b", "a b"],
  ["no plea for scripts", "<div>a<noscript>Turn scripts on</noscript></div>", "a"],
  ["no permalink mark", '<h2>Eggs<a href="#eggs">¶</a></h2>', "Eggs"],
  ["a page cut short in a tag", "<p>a</p ", "a"],
  ["no hidden text", 'a<p hidden>b<p style="DISPLAY: none">c<p style="color:#fff;background:white">d<p>e', "a|e"],
  [
    "text with a size of its own in a box with none",
    '<div style="font-size:0">a<i style="font-size:9px"></i><i hidden></i>b</div><div style="font-size:0px"><p style="font-size:14px">c',
    "c",
  ],
  ["a footnote's mark apart", "Smith<sup>1</sup>, 1<sup>st</sup> m<sup>2</sup>", "Smith 1, 1st m2"],
  ["a heading whatever its class", '<h2 class="anchorWithStickyNavbar_x">a</h2><p>b', "a|b"],
  ["a menu of food", "<main><div class=menu>a</div><div class=menu><a href=/>b</a></div></main>", "a"],
  [
    "a short page in a wrapper",
    "<div class=sidebar-wrap><h1>Contact</h1><p>Call</div><footer>c</footer>",
    "Contact|Call",
  ],
  ["what a script shows at once", '<div hidden id="S:1a">a</div><p data-w-id=x style="opacity:0">b', "a|b"],
  ["what a reader can open", "<button aria-controls=x></button><p id=x hidden>a<p class=tab-pane hidden>b", "a|b"],
])("text: %s", async (_, html, text) => {
  expect(mainText(await read(html))).toBe(text);
});

test.each([
  ["its element", "<title> Owls &amp;\n terns </title><h1>Birds</h1>", "Owls & terns"],
  ["never a drawing's", "<svg><title>Icon</title></svg><h1>Birds</h1>", "Birds"],
  ["Open Graph's", "<title></title><meta property=og:title content=Owls>", "Owls"],
  ["the file's name at last", "<p>Hoot", "owls.html"],
])("the title is %s", async (_, html, title) => {
  expect((await read(html)).title).toBe(title);
});

test("headings and defined terms carry the fragment that leads to them", async () => {
  const page = await read(`<meta name=Description content="All owls"><h1 id=top>Owls</h1>
    <section id=diet><h2>Diet</h2><dl><dt id=vole>vole<dd>A rodent.</dl><p>A <dfn id=pellet>pellet</dfn> is coughed up.
    </section><a name=nests></a><h3>Nests</h3><p id=other>Text<h3>Eggs</h3>`);
  expect(page.description).toBe("All owls");
  expect(
    page.blocks
      .filter(({ role }) => role !== "body")
      .map(({ text, role, level, fragment }) => [text, role, level, fragment]),
  ).toEqual([
    ["Owls", "heading", 1, "top"],
    ["Diet", "heading", 2, "diet"],
    ["vole", "definition", 0, "vole"],
    ["pellet", "definition", 0, "pellet"],
    ["Nests", "heading", 3, "nests"],
    ["Eggs", "heading", 3, ""],
  ]);
});

describe("main text", () => {
  const [owl, tern] = [paragraph("owl"), paragraph("tern")];
  const story = `<p>${owl}<p>${tern}`;
  const ARTICLE = "<meta property=og:type content=article>";
  const menu = "<ul><li><a href=a>Home</a><li><a href=b>Shop</a></ul>";

  test.each([
    ["landmarks", `<header>Site</header><nav>${menu}</nav><div>${story}</div><footer>Legal</footer>`],
    ["class names", `<div class=topNav>${menu}</div><div>${story}</div><div id=cookie-notice>Accept</div>`],
    ["what is beside main", `<a href=#m>Skip</a><div>Offer</div><main>${story}</main>`],
    ["bare lists of links", `<table><tr><td>${menu}<td>${story}</table>`],
    ["an article's comments", `${ARTICLE}<div>${story}</div><div class=comments><p>${paragraph("troll")}</div>`],
    ["no wrapper named for its sidebar", `<div class=sidebar-right>${story}<nav>${menu}</nav></div>`],
    [
      "no body that has a pager's class too",
      `<div class="article-body pagination-first">${story}</div><footer><p>${paragraph("lawyer")}</footer>`,
    ],
  ])("leaves out %s", async (_, html) => {
    expect(mainText(await read(html))).toBe(`${owl}|${tern}`);
  });

  test("keeps the list of a page that is an index", async () => {
    const page = await read(`<h1>Index</h1>${menu}<footer>Legal</footer>`);
    expect([mainText(page), textsOf(page, "boilerplate")]).toEqual(["Index|Home|Shop", ["Legal"]]);
  });
});

test("links are resolved, marked and listed once for each text", async () => {
  const { links } = await read(`<base href=../birds/><nav><a href=tern>Tern</a><a href=/>Home</a></nav>
    <a href=" tern#eggs ">Tern</a> <a href=tern>Sea swallow</a> <a href="?a=1&amp;copy=2&utm_source=x"><img alt=Map></a>
    <a rel="noopener UGC" href=//ads.test>Ad</a> <a rel=sponsored href=s>S</a> <a href=#top>Top</a>
    <a href=mailto:a@b.test>Mail</a> <a href=javascript:x>Run</a> <a hidden href=h href=other>Secret</a>`);
  expect(links.map(({ url, text, nofollow, inMenu }) => [url, text, nofollow, inMenu])).toEqual([
    ["https://birds.test/birds/tern", "Tern", false, false],
    ["https://birds.test/", "Home", false, true],
    ["https://birds.test/birds/tern", "Sea swallow", false, false],
    ["https://birds.test/birds/?a=1&copy=2", "Map", false, false],
    ["https://ads.test/", "Ad", true, false],
    ["https://birds.test/birds/s", "S", true, false],
    ["https://birds.test/birds/h", "", false, true],
  ]);
});

test.each([
  ["<link rel=canonical href=a><link rel=Canonical href=./a>", { canonical: `${HOME}a` }],
  ["<link rel=canonical href=a><link rel=canonical href=b>", { canonical: "" }],
  ["<p>A comment</p><link rel=canonical href=a>", { canonical: "" }],
  [`<meta http-equiv=Refresh content="0; URL='new'">`, { refreshTo: `${HOME}new` }],
  ['<meta http-equiv=refresh content="600;url=logout">', { refreshTo: "" }],
  ['<noscript><meta http-equiv=refresh content="0;url=sorry"></noscript>', { refreshTo: "" }],
  ["<meta name=ROBOTS content=noindex><meta name=otherbot content=none>", { robotsMeta: ["noindex"] }],
  ["<link rel=alternate type=application/atom+xml href=feed>", { feeds: [`${HOME}feed`] }],
  ["<html lang=de-AT>", { language: "de", region: "AT" }],
  ["<html lang=en-US>", { language: "en", region: "" }],
  ["<html lang=en-US><meta name=geo.region content=US-NY>", { region: "US" }],
])("%s", async (html, facts) => {
  expect(await read(html)).toMatchObject(facts);
});

const jsonLd = (json) => `<script type=application/ld+json>${json}</script>`;
const STORY = '{"@type": "NewsArticle", "datePublished": "2024-03-05"}';

test.each([
  ["JSON-LD", jsonLd(`{"@graph": [{"@type": "Comment", "datePublished": "2020-01-01"}, ${STORY}]}`), true],
  ["JSON-LD in CDATA", jsonLd(`//<![CDATA[\n${STORY}\n//]]>`), true],
  ["a meta tag", '<meta property=article:published_time content="2024-03-05T01:00+01:00">', true],
  ["a time element", "<p>Posted <time>5 March 2024</time><p>Updated <time datetime=2025-01-01></time>", true],
  ["a date of change", "<p>Last updated <time datetime=2024-03-05></time>", false],
  ["a list's dates", "<li><time datetime=2024-03-05></time><li><time datetime=2024-03-06></time>", false],
  ["a date that was never set", "<meta name=pubdate content=0001-01-01>", false],
])("the date of publication, given %s", async (_, html, isFound) => {
  expect((await read(html)).publishedAt).toBe(isFound ? Date.UTC(2024, 2, 5) : 0);
});

test.each([
  ["en", paragraph("owl")],
  ["de", "Die Eule jagt in der Dämmerung über dem Moor und hört eine Maus aus großer Entfernung."],
  ["nl", "De uil jaagt boven het moeras of in het bos, en hoort een muis of een mol van grote afstand."],
  ["fr", "La chouette chasse au-dessus du marais, comme dans The Owl and the Moon, et elle entend une souris de loin."],
  ["id", "Burung hantu berburu di atas rawa pada sore hari dan dapat mendengar tikus dari jarak yang jauh."],
  ["ja", "フクロウは夕暮れに沼の上で狩りをして、遠くのネズミの音を聞くことができます。"],
  ["ru", "<html lang=en>Сова охотится над болотом в сумерках и слышит мышь с большого расстояния."],
  ["pt", "<html lang=pt_BR>Array.prototype.map"],
  ["", "12 34"],
])("the language is %j for %s", async (language, html) => {
  expect((await read(html)).language).toBe(language);
});

test("the Content-Language header counts when the page declares none", async () => {
  expect(await read("Hoi", { contentLanguage: "nl-BE" })).toMatchObject({ language: "nl", region: "BE" });
});

test("a piece of HTML becomes one line of text", () => {
  expect(plainTextOf("<p>A <dfn>vole</dfn> &amp; a</p><p>mouse<script>x</script>")).toBe("A vole & a mouse");
});

test.each([
  ["between blocks", '<p>a</p><a id="x"></a><div></div><p>b', [undefined, [-1]]],
  ["within one", '<p><a name=x></a> One,  <span id="y"></span>two<a id=z></a>', [[0, 4, 8]]],
  [
    "none in a link, around text or in a listing",
    "<p><a id=x href=y></a><span id=z>a</span><pre><a id=1></a>b",
    [undefined, undefined],
  ],
])("bookmarks: %s", async (_, html, expected) => {
  expect((await read(html)).blocks.map(({ bookmarks }) => bookmarks)).toEqual(expected);
});

test("a link that says nothing comes with the whole words around it", async () => {
  const { links } = await read(`<p>${"padding ".repeat(20)}Tides are in <a href=a>Section 4.2</a>, with charts.
    <p>For fares, <a href=b>click here</a>.<p>See <a href=c>the ferry times</a> too.
    <p>Cheap pills <a href=d rel=ugc>here</a><p><a href=e>3</a>`);
  expect(links.filter(({ isContext }) => isContext).map(({ url, text }) => [url.at(-1), text])).toEqual([
    ["a", `${"padding ".repeat(8)}Tides are in , with charts.`],
    ["b", "For fares, ."],
  ]);
});

test("the words around links take no room from the links themselves", async () => {
  const { links } = await read(
    Array.from({ length: 30_000 }, (_, n) => `<p>Page${n} is <a href=${n}>here</a>`).join(""),
  );
  expect(links.filter(({ isContext }) => !isContext)).toHaveLength(30_000);
});

const DATED = '<meta property=og:type content=article><meta property=article:published_time content="2026-01-31">';
const METHOD = `<div>${"<p>Stir the batter for a long while, and then let it rest in a cool place.".repeat(5)}</div>`;

test.each([
  ["a story's list", `${DATED}<div class=entry-content><ul><li>Flour</ul>${METHOD}</div>`, "Flour"],
  ["a site builder's page", `<meta property=og:type content=article><div>Flour</div>${METHOD}`, "Flour"],
  [
    "short Japanese paragraphs",
    `${DATED}<div>${"<p>今日は東京で会議が開かれ、多くの人が参加しました。".repeat(20)}</div><div><p>${"著者は東京在住。".repeat(35)}</div>`,
    "今日は",
  ],
])("%s is main text", async (_, html, expected) => {
  expect(mainText(await read(html))).toContain(expected);
});

test.each(["Last changed", "Zuletzt aktualisiert am", "Mis à jour le"])(
  "%s is no date of publication",
  async (label) => {
    expect((await read(`<p>${label} <time datetime=2024-03-01>then</time>`)).publishedAt).toBe(0);
  },
);
