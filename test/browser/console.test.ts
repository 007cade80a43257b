import { expect, test } from "vitest";
import { FAST, startFreshet, TOKEN } from "../support/freshet.js";
import { page } from "../support/pages.js";
import { expectAccessible, expectText, follow, press, useChromium } from "./browser.js";
import { MARKUP, startRiverSite } from "./site.js";

const open = useChromium();
const field = (tab, label) => tab.locator("section:not([hidden])").getByLabel(label).first();

async function signIn(tab, token) {
  await field(tab, "Admin token").fill(token);
  await press(tab, "Sign in");
}

test("an operator runs a crawl from the console", async () => {
  const site = await startRiverSite();
  const freshet = await startFreshet(FAST);
  const tab = await open(`${freshet.url}/console`);
  const expectView = async (selector, text) => {
    await expectText(tab, selector, text);
    expect(await tab.locator("#notice.bad").allInnerTexts()).toEqual([]);
    await expectAccessible(tab);
  };

  await signIn(tab, "wrong");
  await expectText(tab, "#notice", "The token is wrong");
  await expectAccessible(tab);
  await signIn(tab, TOKEN);
  await expectView("#plot-crawled", "Nothing has been crawled yet");

  await follow(tab, "Sources");
  await field(tab, "Address").fill(site.origin);
  await press(tab, "Add source");
  await expectView("#source-list", site.origin);
  await freshet.settle();

  await follow(tab, "Overview");
  await expectText(tab, "#pipeline", "fetch");
  await expectView("#plot-hosts", "16");
  await follow(tab, "gone");
  await expectView("#crawl-rows", "/broken");
  expect(await tab.locator("#crawl-rows tbody tr").count()).toBe(1);

  await follow(tab, `${site.origin}/broken`);
  await expectView("#story", "404");
  site.routes["/broken"] = page("Mended");
  await press(tab, "Fetch it again");
  await expectText(tab, "#story .badge", "indexed");

  await follow(tab, "Crawl list");
  await field(tab, "Address contains").fill("it's \\");
  await press(tab, "Filter");
  await expectView("#crawl-rows", "No URL matches");
  await follow(tab, "Schedule");
  await expectView("#schedule-rows", "/otter");

  for (const q of ["voles", "<b>qqqzzz</b>"]) await freshet.search(q);
  await expect.poll(() => freshet.sql("SELECT query FROM searches")).toHaveLength(2);
  await follow(tab, "Searches");
  await expectView("#empty-searches", "<b>qqqzzz</b>");
  await follow(tab, "voles");
  await expectView("#scores", MARKUP);
  await follow(tab, "Dead letters");
  await expectView("#letters", "There are none");

  await follow(tab, "SQL");
  await tab.locator("#examples button").first().waitFor();
  for (const example of await tab.locator("#examples button").all()) {
    await example.click();
    await expect
      .poll(() => tab.locator("#sql-rows, #notice").allInnerTexts())
      .toEqual(["", expect.stringMatching(/^\d+ row/)]);
  }
  await expectAccessible(tab);
  await field(tab, "Query").fill("DROP VIEW pages");
  await tab.keyboard.press("Control+Enter");
  await expectText(tab, "#notice", "Only one SELECT");

  await follow(tab, "Sources");
  tab.once("dialog", (dialog) => dialog.accept());
  await press(tab, "Remove");
  await expectText(tab, "#source-list", "There are no sources yet");
  await press(tab, "Sign out");
  await field(tab, "Admin token").waitFor();
  expect(await tab.evaluate("sessionStorage.length")).toBe(0);
});

test("another site can neither frame the console nor act with its token", async () => {
  const site = await startRiverSite();
  const freshet = await startFreshet([...FAST, site.origin]);
  site.routes["/frame"] = `<iframe src="${freshet.url}/console"></iframe>`;
  const tab = await open(`${freshet.url}/console`, {}, /frame-ancestors/);
  await signIn(tab, TOKEN);
  await expectText(tab, "#figures", "pages indexed");

  await tab.goto(`${site.origin}/frame`);
  expect(await tab.frameLocator("iframe").locator("#sign-in").count()).toBe(0);
  const body = JSON.stringify({ url: `${site.origin}/feed.xml`, kind: "feed" });
  const post = { method: "POST", mode: "no-cors", credentials: "include", body };
  await tab.evaluate(`fetch("${freshet.url}/v1/sources", ${JSON.stringify(post)}).catch(() => {})`);
  expect((await freshet.must("GET", "/v1/sources")).sources).toHaveLength(1);
});
