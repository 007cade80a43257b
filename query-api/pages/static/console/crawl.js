import { element, webLink } from "../dom.js";
import { call, quoted, select } from "./api.js";
import { addressForm, badge, button, display, inWords, put, table, tell, viewLink, whyLink } from "./ui.js";

const PAGE_ROWS = 50;
const REFETCH_LOOKS = 10;

const fillFilters = addressForm("filter-crawl", "crawl");
const fillAddress = addressForm("ask-why", "why");

/** @param {URLSearchParams} fields @param {AbortSignal} left */
export async function showCrawlList(fields, left) {
  fillFilters(fields);
  const { text, host, status, after = "" } = Object.fromEntries(fields);
  const conditions = [
    `url > ${quoted(after)}`,
    text && `positionCaseInsensitive(url, ${quoted(text)}) > 0`,
    host && `host = ${quoted(host.toLowerCase())}`,
    status && `status = ${quoted(status)}`,
  ];
  const { columns, rows } = await select(`
    SELECT url, status, reason, fetch_ms, last_crawled_at, next_crawl_at FROM crawl_list
    WHERE ${conditions.filter(Boolean).join(" AND ")} ORDER BY url LIMIT ${PAGE_ROWS + 1}`);
  if (left.aborted) return;
  const next = viewLink("crawl", { ...Object.fromEntries(fields), after: String(rows[PAGE_ROWS - 1]?.url) });
  put(
    "crawl-rows",
    table({ columns, rows: rows.slice(0, PAGE_ROWS) }, "No URL matches.", { url: whyLink, status: badge }),
    rows.length > PAGE_ROWS && element("p", {}, element("a", { href: next }, `Next ${PAGE_ROWS}`)),
  );
}

export async function showSchedule() {
  const result = await select(
    "SELECT url, queue, priority, due_at FROM schedule ORDER BY priority DESC, url LIMIT 100",
  );
  const cells = { url: whyLink, due_at: (/** @type {unknown} */ at) => (at ? display(at) : "now") };
  put("schedule-rows", table(result, "Nothing is scheduled.", cells));
}

/** @param {string} url @param {AbortSignal} left */
async function fetchAgain(url, left) {
  const before = await drawStory(url, left);
  const { rejected } = await call("v1/urls", "POST", { urls: [url] });
  if (rejected.length > 0) throw new Error(rejected[0].reason);
  tell("Submitted. It is fetched ahead of the backlog.");
  for (let look = 0; look < REFETCH_LOOKS && !left.aborted; look++) {
    await new Promise((resolve) => setTimeout(resolve, 1000));
    if ((await drawStory(url, left)) !== before) return tell("Fetched again.");
  }
}

/** Gives the time of the last fetch. @param {string} address @param {AbortSignal} left */
async function drawStory(address, left) {
  const { url, status, reason, ...rest } = await call(`v1/urls?${new URLSearchParams({ url: address })}`);
  if (left.aborted) return rest.last_crawled_at;
  const facts = Object.entries(rest)
    .filter(([, value]) => value !== null)
    .flatMap(([name, value]) => [element("dt", {}, inWords(name)), element("dd", {}, display(value))]);
  const story = [
    element("h2", {}, webLink(url, url)),
    element("p", {}, badge(status), " ", reason),
    element(
      "p",
      {},
      button(status === "unknown" ? "Fetch it" : "Fetch it again", () => fetchAgain(url, left)),
    ),
    facts.length > 0 && element("dl", {}, ...facts),
  ];
  put("story", element("div", { class: "panel" }, ...story));
  return rest.last_crawled_at ?? null;
}

/** @param {URLSearchParams} fields @param {AbortSignal} left */
export async function showStory(fields, left) {
  fillAddress(fields);
  put("story");
  const url = fields.get("url");
  if (url) await drawStory(url, left);
}
