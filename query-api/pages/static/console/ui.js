import { element, fill } from "../dom.js";
import { SignedOut, session } from "./api.js";

/** @import { Child } from "../dom.js" */
/** @typedef {Record<string, unknown>} Row */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id @param {Child[]} children */
export const put = (id, ...children) => fill(byId(id), {}, children);

/** @param {string} message @param {"good" | "bad"} tone */
export const tell = (message, tone = "good") => fill(byId("notice"), { class: `notice ${tone}` }, [message]);

/** Runs an action and shows its failure. @param {() => unknown} action */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    if (error instanceof SignedOut) {
      session.close();
      dispatchEvent(new Event("hashchange"));
    }
    tell(error instanceof Error ? error.message : String(error), "bad");
  }
}

/** @param {string} id @param {(fields: Record<string, string>, form: HTMLFormElement) => unknown} action */
export function onSubmit(id, action) {
  const form = /** @type {HTMLFormElement} */ (byId(id));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    tell("");
    form.ariaBusy = "true";
    const fields = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value).trim()]));
    await attempt(() => action(fields, form));
    form.ariaBusy = null;
  });
  return form;
}

/** The address of a view, with what it should show. @param {string} view @param {Record<string, string>} fields */
export const viewLink = (view, fields) => `#${view}?${new URLSearchParams(fields)}`;

/**
 * A form whose fields live in the address, so that a view can be linked to and Back works.
 * @param {string} id @param {string} view @returns {(fields: URLSearchParams) => void} Fills the form.
 */
export function addressForm(id, view) {
  const form = onSubmit(id, (fields) => {
    const link = viewLink(view, fields);
    if (location.hash === link) dispatchEvent(new Event("hashchange"));
    else location.hash = link;
  });
  return (fields) => {
    for (const name of new FormData(form).keys()) form[name].value = fields.get(name) ?? "";
  };
}

/** @param {string} label @param {() => unknown} action */
export function button(label, action) {
  const node = element("button", { type: "button", class: "quiet" }, label);
  node.addEventListener("click", () => attempt(action));
  return node;
}

/** @param {number} value */
export const formatNumber = (value) => value.toLocaleString("en", { maximumSignificantDigits: value % 1 ? 4 : 21 });

/** @param {string} text */
export const note = (text) => element("p", { class: "aside" }, text);

/** @param {unknown} status */
export const badge = (status) => element("span", { class: "badge", "data-status": String(status) }, String(status));

/** @param {unknown} url */
export const whyLink = (url) => element("a", { href: viewLink("why", { url: String(url) }) }, String(url));

/** @param {unknown} value @returns {Child} */
export function display(value) {
  if (value === null || value === undefined) return "–";
  if (typeof value === "number") return formatNumber(value);
  if (typeof value !== "string") return JSON.stringify(value);
  if (!/^\d{4}-\d\d-\d\dT[\d:.]+Z$/.test(value)) return value;
  const local = new Date(value).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return element("time", { datetime: value, title: value }, local);
}

/** A column's name as a label. @param {string} name */
export const inWords = (name) =>
  name
    .replace(/_at$/, "")
    .replaceAll("_", " ")
    .replace(/ ms$/, " (ms)")
    .replace(/^(url|http|qdf|.)/, (start) => start.toUpperCase());

/** @param {string} label @param {Node} content */
export const scroller = (label, content) =>
  element("div", { class: "scroller", role: "group", "aria-label": label, tabindex: 0 }, content);

/**
 * @param {{ columns: string[], rows: Row[] }} result @param {string} whenEmpty
 * @param {Record<string, (value: unknown, row: Row) => Child>} cells How to show a column, if not plainly.
 */
export function table({ columns, rows }, whenEmpty, cells = {}, heading = inWords) {
  if (rows.length === 0) return note(whenEmpty);
  const classes = columns.map((name) => {
    if (rows.some((row) => typeof row[name] === "number")) return "number";
    return rows.some((row) => String(row[name]).length > 30) ? "long" : "";
  });
  const shows = columns.map((name) => (Object.hasOwn(cells, name) ? cells[name] : display));
  const head = columns.map((name, at) => element("th", { scope: "col", class: classes[at] }, heading(name)));
  const body = rows.map((row) =>
    element("tr", {}, ...columns.map((name, at) => element("td", { class: classes[at] }, shows[at](row[name], row)))),
  );
  const parts = [element("thead", {}, element("tr", {}, ...head)), element("tbody", {}, ...body)];
  return scroller(`Table of ${columns.join(", ")}`, element("table", {}, ...parts));
}
