import { fill } from "../dom.js";
import { byId, formatNumber, note, put, scroller } from "./ui.js";

/** @import { Attributes, Child } from "../dom.js" */
/** @typedef {import("../../../operations.js").StageState & { rate: number }} Stage */
/** @typedef {{ x: number, y: number }} Point */

const BOX = { width: 132, height: 50 };
const GAP = { x: 40, y: 16 };

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
const shape = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {Stage} from @param {Stage} to */
const topicsBetween = (from, to) => from.writes.filter((topic) => to.reads.includes(topic));

/** Columns by distance from the first stage. Stages that it never reaches go below it. @param {Stage[]} stages */
function arrange(stages) {
  const columns = [stages.slice(0, 1)];
  let rest = stages.slice(1);
  for (;;) {
    const last = columns[columns.length - 1];
    const next = [...new Set(last.flatMap((from) => rest.filter((to) => topicsBetween(from, to).length > 0)))];
    if (next.length === 0) break;
    columns.push(next);
    rest = rest.filter((stage) => !next.includes(stage));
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

/** @param {Point} from @param {Point} to */
function curve(from, to) {
  const [x1, y1, x2, y2] = [from.x + BOX.width, from.y + BOX.height / 2, to.x, to.y + BOX.height / 2];
  return `M${x1} ${y1}C${x1 + GAP.x / 2} ${y1} ${x2 - GAP.x / 2} ${y2} ${x2} ${y2}`;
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
      .map(([to, end]) => shape("path", { d: curve(start, end), class: from.rate > 0 && to.rate > 0 ? "busy" : "" })),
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
