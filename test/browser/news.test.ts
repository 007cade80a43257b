import { expect, test } from "vitest";
import { FAST, startFreshet, TOKEN } from "../support/freshet.js";
import { startSite } from "../support/site.js";
import { expectAccessible, expectText, follow, press, useChromium } from "./browser.js";

const open = useChromium();

const HEADLINES = [
  ["Flood closes the mill bridge", "Farmers count the cost of the flood"],
  ["Schools shut as flood rises", "Flood reaches record height at weir"],
  ["Volunteers fill sandbags against flood", "Trains stopped by flood in the valley"],
];

function startPublisher(headlines, host) {
  const pubDate = new Date(Date.now() - 20 * 60_000).toUTCString();
  const items = headlines.map(
    (title, at) => `<item><title>${title}</title><link>{origin}/${at}</link><pubDate>${pubDate}</pubDate></item>`,
  );
  const pages = Object.fromEntries(headlines.map((title, at) => [`/${at}`, `<title>${title}</title><p>${title}`]));
  return startSite(
    { ...pages, "/feed.xml": `<rss><channel><title>Wire</title>${items.join("")}</channel></rss>` },
    host,
  );
}

test("a burst of stories shows on the home page, in the results and in the console", async () => {
  const freshet = await startFreshet(FAST);
  for (const [at, headlines] of HEADLINES.entries()) {
    const { origin } = await startPublisher(headlines, `127.0.0.${at + 2}`);
    await freshet.must("POST", "/v1/sources", { body: { url: `${origin}/feed.xml`, kind: "feed" } });
  }
  await freshet.settle();

  const tab = await open(freshet.url);
  expect(await tab.locator(".news li").count()).toBe(5);
  await expectAccessible(tab);
  await follow(tab, "flood");
  await tab.waitForURL(/q=flood/);
  expect(await tab.locator(".fresh").allInnerTexts()).toEqual(Array(6).fill(expect.stringMatching(/\d+ minutes ago/)));
  await expectAccessible(tab);
  const feed = await tab.getByRole("link", { name: "Follow this search as a feed" }).getAttribute("href");
  expect(await (await fetch(new URL(feed, tab.url()))).text()).toContain(HEADLINES[0][0]);

  await tab.goto(`${freshet.url}/console#news`);
  await tab.getByLabel("Admin token").fill(TOKEN);
  await press(tab, "Sign in");
  await expectText(tab, "#stories", HEADLINES[0][0]);
  await expectAccessible(tab);
  await follow(tab, "flood");
  await expectText(tab, "#scores", "Need for freshness: ");
});
