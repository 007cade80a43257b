import { element, webLink } from "../dom.js";
import { call, select } from "./api.js";
import { addressForm, formatNumber, note, put, table, viewLink } from "./ui.js";

/** @import { Explanation, Hit, SearchResult } from "../../../engine/types.js" */

const fillQuery = addressForm("ask-score", "explain");

/** @param {unknown} query */
export const explainLink = (query) => element("a", { href: viewLink("explain", { q: String(query) }) }, String(query));

/** @param {string} id @param {string} condition @param {string} whenEmpty */
async function listSearches(id, condition, whenEmpty) {
  const result = await select(`
    SELECT lowerUTF8(trim(s.query)) AS query, count() AS searches, argMax(total, at) AS results
    FROM searches AS s WHERE at > now() - INTERVAL 7 DAY
    GROUP BY query HAVING ${condition} ORDER BY searches DESC, query LIMIT 25`);
  put(id, table(result, whenEmpty, { query: explainLink }));
}

export const showSearches = () =>
  Promise.all([
    listSearches("top-searches", "true", "Nobody has searched yet."),
    listSearches("empty-searches", "results = 0", "No search has come up empty."),
  ]);

/** @param {Explanation} explanation @returns {HTMLElement} */
const reasonItem = ({ label, value, parts = [] }) =>
  element(
    "li",
    {},
    element("div", {}, element("span", {}, label), element("b", {}, formatNumber(value))),
    parts.length > 0 && element("ul", {}, ...parts.map(reasonItem)),
  );

/** @param {Explanation} explanation */
const reasonTree = (explanation) => element("ul", { class: "reasons" }, reasonItem(explanation));

/** @param {Hit} hit @param {number} at */
const scorePanel = ({ url, title, score, explanation }, at) =>
  element(
    "details",
    { class: "panel", ...(at === 0 && { open: "" }) },
    element("summary", {}, `${at + 1}. ${title || url} `, element("span", { class: "badge" }, formatNumber(score))),
    element("p", {}, webLink(url, url)),
    explanation && reasonTree(explanation),
  );

/** @param {URLSearchParams} fields @param {AbortSignal} left */
export async function showScores(fields, left) {
  fillQuery(fields);
  put("scores");
  const q = fields.get("q");
  if (!q) return;
  /** @type {SearchResult} */
  const { hits, total, qdf, qdf_explanation, searched_for } = await call(
    `v1/search?${new URLSearchParams({ q, explain: "true" })}`,
  );
  if (left.aborted) return;
  const correction = searched_for ? ` Searched instead for “${searched_for}”.` : "";
  const summary = `Results: ${formatNumber(total)}. Need for freshness: ${formatNumber(qdf)}.${correction}`;
  const freshness = qdf > 0 && qdf_explanation && element("div", { class: "panel" }, reasonTree(qdf_explanation));
  put("scores", note(summary), freshness, ...hits.map(scorePanel));
}
