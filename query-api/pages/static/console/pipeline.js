import { fill } from "../dom.js";
import { byId, formatNumber, note, put, scroller } from "./ui.js";

/** @import { Attributes, Child } from "../dom.js" */
/** @typedef {import("../../../operations.js").StageState & { rate: number }} Stage */
/** @typedef {{ x: number, y: number }} Point */

const BOX = { width: 134, height: 50 };
const GAP = { x: 36, y: 14 };

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
const shape = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {Stage} from @param {Stage} to */
const topicsBetween = (from, to) => from.writes.filter((topic) => to.reads.includes(topic));

/** The stages that records reach from the first, nearest first, and those that they never do. @param {Stage[]} stages */
function byDistance(stages) {
  const reached = [];
  let [ring, rest] = [stages.slice(0, 1), stages.slice(1)];
  while (ring.length > 0) {
    const inner = ring;
    reached.push(...inner);
    ring = rest.filter((to) => inner.some((from) => topicsBetween(from, to).length > 0));
    rest = rest.filter((stage) => !ring.includes(stage));
  }
  return { reached, rest };
}

/** Each stage stands right of the nearer ones that feed it. Those that nothing feeds go below. @param {Stage[]} stages */
function arrange(stages) {
  const { reached, rest } = byDistance(stages);
  /** @type {Stage[][]} */
  const columns = [];
  for (const to of reached) {
    const at = columns.findLastIndex((column) => column.some((from) => topicsBetween(from, to).length > 0)) + 1;
    columns[at] = [...(columns[at] ?? []), to];
  }
  const height = Math.max(2, ...columns.map((column) => column.length));
  /** @type {Map<Stage, Point>} */
  const places = new Map();
  /** @param {Stage} stage @param {number} column @param {number} row */
  const place = (stage, column, row) =>
    places.set(stage, { x: column * (BOX.width + GAP.x), y: row * (BOX.height + GAP.y) });
  for (const [at, column] of columns.entries()) {
    for (const [row, stage] of column.entries()) place(stage, at, row + (height - column.length) / 2);
  }
  for (const [at, stage] of rest.entries()) place(stage, at % columns.length, height + Math.floor(at / columns.length));
  return places;
}

/** One that passes behind other stages is faint. @param {Point} from @param {Point} to @param {boolean} isBusy */
function edge(from, to, isBusy) {
  const [x1, y1, x2, y2] = [from.x + BOX.width, from.y + BOX.height / 2, to.x, to.y + BOX.height / 2];
  const d = `M${x1} ${y1}C${x1 + GAP.x / 2} ${y1} ${x2 - GAP.x / 2} ${y2} ${x2} ${y2}`;
  return shape("path", { d, class: isBusy ? "busy" : "", opacity: x2 - x1 > GAP.x ? 0.25 : 1 });
}

/** @param {Stage} stage @param {Point} place */
function box({ name, reads, writes, lag, handled, rate }, { x, y }) {
  const short = new Intl.NumberFormat("en", { notation: "compact" });
  const about = `${name} reads ${reads.join(", ")} and writes ${writes.join(", ") || "no topic"}.`;
  return shape(
    "g",
    { transform: `translate(${x} ${y})`, class: lag > 0 || rate > 0 ? "stage busy" : "stage" },
    shape("title", {}, `${about} Records handled: ${formatNumber(handled)}.`),
    shape("rect", { ...BOX, rx: 10 }),
    shape("text", { x: 12, y: 21, class: "name" }, name.length > 14 ? `${name.slice(0, 13)}…` : name),
    shape("text", { x: 12, y: 39 }, `${short.format(rate)}/s · lag ${short.format(lag)}`),
  );
}

/** @param {Stage[]} stages */
export function drawPipeline(stages) {
  const places = [...arrange(stages)];
  const edges = places.flatMap(([from, start]) =>
    places
      .filter(([to, end]) => end.x > start.x && topicsBetween(from, to).length > 0)
      .map(([to, end]) => edge(start, end, from.rate > 0 && to.rate > 0)),
  );
  const width = Math.max(...places.map(([, { x }]) => x)) + BOX.width + 2;
  const height = Math.max(...places.map(([, { y }]) => y)) + BOX.height + 2;
  const boxes = places.map(([stage, place]) => box(stage, place));
  const drawing = shape("svg", { viewBox: `-1 -1 ${width} ${height}`, width }, ...edges, ...boxes);
  // The frame stays, and with it the focus and the place scrolled to.
  const shown = byId("pipeline").querySelector("svg");
  if (shown) shown.replaceWith(drawing);
  else put("pipeline", scroller("Stages", drawing), note("Records a second, and records waiting, for each stage."));
}
