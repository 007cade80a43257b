import { expect, test } from "vitest";
import { crawled } from "../support/freshet.js";
import { page } from "../support/pages.js";
import { expectAccessible, expectText, follow, PHONE, press, useChromium } from "./browser.js";
import { MARKUP, startRiverSite } from "./site.js";

const open = useChromium();
const titles = (tab) => tab.locator(".hits h2").allInnerTexts();

test("a visitor searches by keyboard, with suggestions and corrections", async () => {
  const { url } = await crawled([(await startRiverSite()).origin]);
  const tab = await open(url);
  await tab.locator("[role=combobox]:focus").waitFor();
  await tab.keyboard.type("otte");
  await tab.getByRole("option", { name: "otters", exact: true }).waitFor();
  await tab.keyboard.press("ArrowDown");
  await expectAccessible(tab);
  await tab.keyboard.press("Enter");
  await tab.waitForURL(/q=otter/);
  expect(await titles(tab)).toEqual(["Otters"]);

  await tab.keyboard.press("/");
  await tab.keyboard.type("rivver");
  await tab.keyboard.press("Enter");
  await tab.waitForURL(/q=rivver$/);
  await expectText(tab, ".correction", "Searched instead for river");
  await expectAccessible(tab);

  for (const [query, text] of [
    ["q=voles", `Voles ${MARKUP}`],
    ["q=qqqzzz&lang=de", "Nothing matches"],
    ["q=river&page=x", "page: expected a whole number"],
  ]) {
    await tab.goto(`${url}/?${query}`);
    await expectText(tab, "main", text);
    await expectAccessible(tab);
  }
});

test("searching, paging and filtering work on a phone without JavaScript", async () => {
  const site = await startRiverSite();
  const tab = await open((await crawled([site.origin])).url, { javaScriptEnabled: false, viewport: PHONE });
  await tab.getByRole("searchbox").fill("river");
  await press(tab, "Search");
  await follow(tab, "Next");
  await tab.waitForURL(/page=2/);
  expect(await titles(tab)).toHaveLength(4);

  await tab.getByText("Filters", { exact: true }).click();
  await tab.getByLabel("Language").selectOption("de");
  await tab.getByLabel("Site").selectOption({ index: 1 });
  await press(tab, "Apply filters");
  await tab.waitForURL(/lang=de/);
  expect(await titles(tab)).toEqual(["Der Fluss"]);
  await follow(tab, "Der Fluss");
  await tab.waitForURL(`${site.origin}/de`);
});

test("the form and the bookmarklet submit pages", async () => {
  const site = await startRiverSite();
  Object.assign(site.routes, { "/heron": page("Herons"), "/dipper?a=1&b=2": page("Dippers") });
  const freshet = await crawled([site.origin]);
  const tab = await open(`${freshet.url}/submit`);
  for (const [address, answer] of [
    ["https://elsewhere.test/", "Not submitted"],
    [` ${site.origin}/heron `, "has been submitted"],
  ]) {
    await tab.getByLabel("Address").fill(address);
    await Promise.all([tab.waitForEvent("load"), press(tab, "Submit")]);
    await expectText(tab, ".notice", answer);
    await expectAccessible(tab);
  }

  const bookmarklet = await tab.getByRole("link", { name: "Add to Freshet" }).getAttribute("href");
  await tab.goto(`${site.origin}/dipper?a=1&b=2`);
  const [opened] = await Promise.all([
    tab.context().waitForEvent("page"),
    tab.evaluate(`location.href = ${JSON.stringify(bookmarklet)}`),
  ]);
  await opened.getByText("has been submitted").waitFor();
  await freshet.settle();
  expect([await freshet.paths("herons"), await freshet.paths("dippers")]).toEqual([["/heron"], ["/dipper?a=1&b=2"]]);
});

test("one script tag gives a crawled site a search box, and any other site a way to the search page", async () => {
  const [site, other] = [await startRiverSite(), await startRiverSite()];
  const { url } = await crawled([site.origin]);
  const tag = `<script src="${url}/box.js" async></script>`;
  for (const { routes } of [site, other]) routes["/find"] = `<body style="background: #111; color: #eee">${tag}`;
  const search = async (tab, q) => {
    await tab.getByRole("combobox").fill(q);
    await tab.keyboard.press("Enter");
  };

  const tab = await open(`${site.origin}/find`);
  await tab.getByRole("combobox").fill("otte");
  await tab.getByRole("option", { name: "otters", exact: true }).click();
  await tab.getByRole("link", { name: "Otters" }).waitFor();
  await search(tab, "voles shrews");
  await expectText(tab, ".snippet", `Voles & shrews ${MARKUP}`);
  expect(await tab.locator("img").count()).toBe(0);
  await expectAccessible(tab, ".freshet-box");

  await tab.goto(`${other.origin}/find`);
  await search(tab, "otters");
  await tab.waitForURL(`${url}/?q=otters`);
});
