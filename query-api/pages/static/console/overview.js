import { element } from "../dom.js";
import { call } from "./api.js";
import { drawPipeline } from "./pipeline.js";
import { plotCrawl, plotStatuses } from "./plots.js";
import { attempt, formatNumber, put, tell } from "./ui.js";

/** @import { Status } from "../../../operations.js" */

const STATUS_MS = 1500;
/** Plots read the whole crawl list, so they rest this many times as long as they took. */
const PLOT_REST = 30;

/** @param {Status} status */
function drawFigures({ idle, pages_indexed, urls_queued, dead_letters }) {
  const figures = [
    [idle ? "Idle" : "Working", idle ? "all that is due is done" : "crawling or indexing"],
    [formatNumber(pages_indexed), "pages indexed"],
    [formatNumber(urls_queued), "URLs queued"],
    [formatNumber(dead_letters), "dead letters"],
  ];
  put("figures", ...figures.map(([value, label]) => element("p", { class: "panel" }, element("b", {}, value), label)));
}

/** @param {URLSearchParams} _fields @param {AbortSignal} left */
export async function showOverview(_fields, left) {
  let earlier = { at: 0, handled: new Map() };
  let plotted = { state: "", restUntil: 0 };

  async function refresh() {
    /** @type {Status} */
    const status = await call("v1/status");
    if (left.aborted) return;
    tell("");
    const at = performance.now();
    const stages = status.stages.map((stage) => {
      const done = stage.handled - (earlier.handled.get(stage.name) ?? stage.handled);
      return { ...stage, rate: (Math.max(0, done) * 1000) / (at - earlier.at) };
    });
    earlier = { at, handled: new Map(stages.map(({ name, handled }) => [name, handled])) };
    drawFigures(status);
    drawPipeline(stages);

    const state = JSON.stringify([status.urls, status.idle]);
    if (state === plotted.state || at < plotted.restUntil) return;
    plotStatuses(status.urls);
    plotted = { state, restUntil: Number.POSITIVE_INFINITY };
    attempt(plotCrawl).then(() => {
      plotted.restUntil = at + (performance.now() - at) * PLOT_REST;
    });
  }

  while (!left.aborted) {
    if (!document.hidden) await attempt(refresh);
    await new Promise((resolve) => setTimeout(resolve, STATUS_MS));
  }
}
