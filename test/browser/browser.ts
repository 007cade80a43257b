import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 360, height: 740 };

/** Gives a function that opens a tab. A script error or a breach of the content security policy fails the test. */
export function useChromium() {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
  });
  afterAll(() => browser?.close());
  return async (url, options = {}, expectedFault = /^$/) => {
    const context = await browser.newContext({ viewport: DESKTOP, ...options });
    context.setDefaultTimeout(60_000);
    const faults = [];
    context.on("weberror", (fault) => faults.push(fault.error().message));
    context.on("console", (line) => /Security Policy|Trusted/.test(line.text()) && faults.push(line.text()));
    onTestFinished(async () => {
      await context.close();
      expect(faults.filter((fault) => !expectedFault.test(fault))).toEqual([]);
    });
    const tab = await context.newPage();
    await tab.goto(url);
    return tab;
  };
}

/** Checks the tab with axe, wide in light and narrow in dark, and that it never scrolls sideways. */
export async function expectAccessible(tab, within = "html") {
  await tab.evaluate(axe.source);
  for (const [viewport, colorScheme] of [
    [PHONE, "dark"],
    [DESKTOP, "light"],
  ]) {
    await tab.setViewportSize(viewport);
    await tab.emulateMedia({ colorScheme });
    const { violations } = await tab.evaluate(`axe.run(${JSON.stringify(within)}, { preload: false })`);
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    const where = `${tab.url()} at ${viewport.width}`;
    expect.soft(found, where).toEqual([]);
    expect.soft(await tab.evaluate("document.documentElement.scrollWidth"), where).toBeLessThanOrEqual(viewport.width);
  }
}

export const press = (tab, name) => tab.getByRole("button", { name, exact: true }).click();
export const follow = (tab, name) => tab.getByRole("link", { name, exact: true }).click();
export const expectText = (tab, selector, text) => expect.poll(() => tab.locator(selector).innerText()).toContain(text);
