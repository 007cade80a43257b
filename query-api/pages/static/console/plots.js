import { element } from "../dom.js";
import { select } from "./api.js";
import { formatNumber, note, put, viewLink } from "./ui.js";

/** @import { Child } from "../dom.js" */

const COLUMNS = 48;
const STEPS_SECONDS = [1, 5, 15, 60, 300, 900, 3600, 21_600, 86_400];
const SPEED_BOUNDS_MS = [10, 50, 200, 1000, 5000];

/** Its size is set through the style object, which the content security policy allows. @param {number} share */
function bar(share, attributes = {}) {
  const node = element("span", { class: "bar", ...attributes });
  node.style.setProperty("--share", String(share));
  return node;
}

/** @param {[label: Child, value: number][]} items */
function barList(items) {
  const most = Math.max(0, ...items.map(([, value]) => value));
  if (most === 0) return note("Nothing has been crawled yet.");
  const rows = items.flatMap(([label, value]) => [
    element("dt", {}, label),
    element("dd", {}, bar(value / most), formatNumber(value)),
  ]);
  return element("dl", { class: "bars" }, ...rows);
}

/** @param {"status" | "host"} field @param {string} value */
const crawlLink = (field, value) => element("a", { href: viewLink("crawl", { [field]: value }) }, value);

/** @param {Record<string, number>} urls */
export function plotStatuses(urls) {
  const counts = Object.entries(urls).sort(([, a], [, b]) => b - a);
  put("plot-status", barList(counts.map(([status, count]) => [crawlLink("status", status), count])));
}

/** @param {number} first @param {number} last Both in seconds. */
async function timeline(first, last) {
  const step = STEPS_SECONDS.find((seconds) => seconds * (COLUMNS - 1) >= last - first) ?? 86_400;
  const start = Math.floor(last / step) - COLUMNS + 1;
  const { rows } = await select(`
    SELECT intDiv(toInt64(toUnixTimestamp(last_crawled_at)), ${step}) - ${start} AS slot, count() AS urls
    FROM crawl_list WHERE slot >= 0 GROUP BY slot`);
  const counts = new Map(rows.map(({ slot, urls }) => [slot, Number(urls)]));
  const most = Math.max(1, ...counts.values());
  /** @param {number} slot */
  const timeOf = (slot) =>
    new Date((start + slot) * step * 1000)[step < 900 ? "toLocaleTimeString" : "toLocaleString"]();
  const columns = Array.from({ length: COLUMNS }, (_, slot) => {
    const count = counts.get(slot) ?? 0;
    return bar(count / most, { title: `${timeOf(slot)}: ${formatNumber(count)}` });
  });
  const unit = step < 60 ? `${step} s` : step < 3600 ? `${step / 60} min` : `${step / 3600} h`;
  const peak = `Peak: ${formatNumber(most)} in ${unit}`;
  const axis = [timeOf(0), peak, timeOf(COLUMNS)].map((text) => element("span", {}, text));
  return [
    element("div", { class: "timeline", role: "img", "aria-label": `URLs fetched over time. ${peak}` }, ...columns),
    element("p", { class: "axis aside" }, ...axis),
  ];
}

export async function plotCrawl() {
  const { rows } = await select(`
    SELECT toUnixTimestamp(min(last_crawled_at)) AS first, toUnixTimestamp(max(last_crawled_at)) AS last,
      sumMapIf(map(arrayCount(bound -> assumeNotNull(fetch_ms) >= bound, [${SPEED_BOUNDS_MS}]), 1), fetch_ms IS NOT NULL) AS speeds,
      arraySlice(arraySort(pair -> -pair.2, arrayZip(untuple(sumMapIf([host], [1], status = 'indexed')))), 1, 8) AS hosts
    FROM crawl_list`);
  const { first, last, speeds, hosts } =
    /** @type {{ first: number, last: number, speeds: Record<number, number>, hosts: [string, number][] }} */ (rows[0]);
  const bands = [...SPEED_BOUNDS_MS.map((ms) => `under ${formatNumber(ms)} ms`), "slower"];
  put("plot-speed", barList(bands.map((label, band) => [label, speeds[band] ?? 0])));
  put("plot-hosts", barList(hosts.map(([host, pages]) => [crawlLink("host", host), pages])));
  put("plot-crawled", ...(last ? await timeline(first, last) : [barList([])]));
}
