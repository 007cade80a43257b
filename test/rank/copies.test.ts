import { expect, test } from "vitest";
import { visitsTable } from "../../schemas/tables.js";
import { block, page, prose, redirect, removed, testWeb, times } from "./web.js";

const url = (path) => `https://birds.test/${path}`;
const story = prose("story", 400);
const copy = (at, rest = {}) => page(at, [], { title: "Owls", text: story, ...rest });

async function duplicatesAmong(pages, options = {}) {
  const web = await testWeb();
  await web.rank(pages, options);
  return web.duplicates();
}

test.each([
  ["the shorter URL", url("owls/"), url("owls/index.html")],
  ["the URL with no query", url("all-about-owls"), url("?p=1")],
  ["the English directory's", url("en-US/owls"), url("da-DK/owls")],
  ["https", url("owls"), "http://birds.test/owls"],
  ["the bare host", url("owls"), "https://www.birds.test/owls"],
])("of two exact copies, %s is kept", async (_, kept, other) => {
  expect(await duplicatesAmong([copy(other), copy(kept)])).toEqual({ [other]: kept });
});

test("a duplicate comes back when the kept copy goes or changes", async () => {
  const web = await testWeb();
  await web.rank([copy(url("a")), copy(url("bb")), copy(url("ccc")), page(url(""), [url("a"), url("bb"), url("ccc")])]);
  await web.rank([removed(url("a"))]);
  expect(await web.duplicates()).toEqual({ [url("ccc")]: url("bb") });
  await web.rank([page(url("bb"))]);
  expect(await web.duplicates()).toEqual({});
  expect(await web.anchors()).toEqual({ [url("bb")]: { link: 1 }, [url("ccc")]: { link: 1 } });
});

test("of a site's copies, the one that it links to most is kept, and a directory stands for its index file", async () => {
  const linking = times(3, (at) => page(url(at), [url("latest/index.html"), url(at ? "latest/index.html" : "v1")]));
  const copies = ["v1", "latest/", "latest/index.html"].map((path) => copy(url(path)));
  const kept = url("latest/");
  expect(await duplicatesAmong([...linking, ...copies])).toEqual({ [copies[0].url]: kept, [copies[2].url]: kept });
});

test("one file under two names is one result", async () => {
  const files = ["owls.txt", "owls-copy.txt"].map((name) => copy(url(name), { title: name }));
  expect(await duplicatesAmong(files)).toEqual({ [files[1].url]: files[0].url });
});

test("a near copy and a twin with small changes are duplicates", async () => {
  const pages = [
    copy(url("a"), { text: `${story} Served at 10:01 to visitor 17` }),
    copy(url("a/print"), { text: `${story} Served at 10:07 to visitor 18` }),
    copy("http://birds.test/a", { text: `${story} ${prose("advert", 80)}` }),
    copy(url("longer"), { text: `${story} ${prose("more", 200)}` }),
  ];
  expect(await duplicatesAmong(pages)).toEqual({ [url("a/print")]: url("a"), "http://birds.test/a": url("a") });
});

test("pages that share a template but say different things are all kept", async () => {
  const menu = block(prose("menu", 500), "boilerplate");
  const within = (path, title, ...blocks) => page(url(path), [], { title, read: { blocks: [menu, ...blocks] } });
  const pages = [
    ...times(3, (at) => within(`room${at}`, "Rooms", block(`Room ${at} is on the first floor of the east wing`))),
    ...times(3, (at) => within(`title${at}`, `Model ${at}`, block(story))),
    ...times(3, (at) => within(`heading${at}`, "Shop", block(`Model ${at}`, "heading"), block(story))),
    ...times(9, (at) => within(`part${at}`, "Parts", block(`Part ${at}. ${story}`))),
    ...times(3, (at) => within(`language${at}`, "Owls", block(prose(at)))),
    ...times(3, (at) => within(`picture${at}`, "Gallery")),
    ...times(3, (at) => within(`side${at}`, "Staff", block("Write to us by post"), block(`Ann ${at}`, "boilerplate"))),
    ...times(2, (at) => within(`class${at}`, "Loader", block(story.replace(/((?:\w+ ){40})/g, `$1 package${at} `)))),
    ...["red", "blue"].map((hue) => within(hue, `Box, ${hue}`, block("Box", "heading"), block(story))),
    ...["GB", "US"].map((region) => copy(url(region), { read: { region } })),
    page("http://birds.test/room0", [], { title: "Rooms", text: "It works! This is the default page" }),
  ];
  expect(await duplicatesAmong(pages)).toEqual({});
});

test("a canonical is followed, through a redirect too, when its target says much the same", async () => {
  const pages = [
    copy(url("a"), { title: "Print: Owls", text: `${story} Back to the story`, canonical: url("moved") }),
    redirect(url("moved"), url("birds/owls")),
    copy(url("birds/owls"), { canonical: url("birds/owls") }),
    copy(url("b")),
  ];
  expect(await duplicatesAmong(pages)).toEqual({ [url("a")]: url("birds/owls"), [url("b")]: url("birds/owls") });
});

test("a canonical is ignored when its target differs, is not indexed, or is the home page of a template", async () => {
  const pages = [
    copy(url("")),
    ...times(3, (at) => copy(url(at), { title: `Owl ${at}`, canonical: url("") })),
    page(url("other"), [], { canonical: url(0) }),
    page(url("lost"), [], { canonical: url("missing") }),
    copy(url("shown"), { title: "Shown", canonical: url("noindex") }),
    copy(url("noindex"), { title: "Shown", indexed: false }),
  ];
  expect(await duplicatesAmong(pages)).toEqual({});
});

test("of pages that name each other as canonical, one is kept", async () => {
  const pages = times(3, (at) => copy(url(at), { canonical: url((at + 1) % 3) }));
  expect(await duplicatesAmong(pages)).toEqual({ [url(0)]: url(2), [url(1)]: url(2) });
});

test.each([
  ["is trusted", [], [url("")]],
  ["is linked from elsewhere", [page("https://fan.test/", [url("")]), page(url(""))], []],
  [
    "is linked from a trusted site, and the thief only from others",
    [
      page("https://fan.test/", [url("birds/owls")]),
      ...times(5, (at) => page(`https://stooge${at}.test/`, ["https://x.test/"])),
    ],
    ["https://fan.test/"],
  ],
])("another site's copy does not displace a page whose site %s", async (_, others, trustedScopes) => {
  const thieves = ["https://x.test/", "https://x.test/again"].map((at) => copy(at, { canonical: "https://x.test/" }));
  const duplicates = await duplicatesAmong([copy(url("birds/owls")), ...thieves, ...others], { trustedScopes });
  expect(duplicates).toEqual(Object.fromEntries(thieves.map((thief) => [thief.url, url("birds/owls")])));
});

test("a restricted page is never kept in place of an open one", async () => {
  const pages = [copy(url("a"), { restricted: true }), copy(url("open"), { canonical: url("a") })];
  expect(await duplicatesAmong(pages)).toEqual({ [url("a")]: url("open") });
});

test.each(["", "docs/"])("a template that names /%s on every page hides only its near copy", async (path) => {
  const canonical = url(path);
  const pages = times(30, (at) => copy(url(`docs/${at}`), { text: `${story} ${prose(at, 100)}`, canonical }));
  const print = copy(url("docs/print"), { text: `${story} Printed`, canonical });
  expect(await duplicatesAmong([copy(canonical), ...pages, print])).toEqual({ [print.url]: canonical });
});

test("many versions of a page follow their canonical, even one that names the site's old scheme", async () => {
  const canonical = "http://birds.test/latest/owls";
  const versions = times(8, (at) => copy(url(`v${at}/owls`), { text: `${story} ${prose(at, 50)}`, canonical }));
  expect(Object.values(await duplicatesAmong([copy(url("latest/owls")), ...versions]))).toEqual(
    versions.map(() => url("latest/owls")),
  );
});

test("a failing page of a trusted site keeps its mirrors hidden", async () => {
  const web = await testWeb();
  const failing = { url: url("a"), host: "birds.test", status: "indexed", failures: 2 };
  await web.database.insert(visitsTable, [failing]);
  const mirrors = times(2, (at) => copy(`https://mirror${at}.test/a`));
  await web.rank([copy(url("a")), ...mirrors], { trustedScopes: [url("")] });
  expect(Object.values(await web.duplicates())).toEqual([url("a"), url("a")]);
});
