import { element } from "../dom.js";
import { select } from "./api.js";
import { button, formatNumber, note, onSubmit, put, table } from "./ui.js";

const SHOWN_ROWS = 1000;

const EXAMPLES = {
  "Pages by host": "SELECT host, count() AS pages\nFROM pages\nGROUP BY host\nORDER BY pages DESC",
  "Links to missing pages":
    "SELECT target_url, count() AS links, any(source_url) AS linked_from\nFROM links\n" +
    "WHERE target_url IN (SELECT url FROM crawl_list WHERE status = 'gone')\nGROUP BY target_url\nORDER BY links DESC",
  "Highest PageRank": "SELECT url, pagerank, trust, spam\nFROM ranks\nORDER BY pagerank DESC\nLIMIT 20",
  "Commonest words": "SELECT term, pages, occurrences\nFROM dictionary\nORDER BY pages DESC\nLIMIT 50",
  "Latest searches": "SELECT at, query, total, took_ms\nFROM searches\nORDER BY at DESC\nLIMIT 50",
};

const form = onSubmit("run-sql", async ({ sql }) => {
  put("sql-rows");
  const startedAt = performance.now();
  const { columns, rows } = await select(sql);
  const count = `${formatNumber(rows.length)} ${rows.length === 1 ? "row" : "rows"}`;
  const cut = rows.length > SHOWN_ROWS ? `, of which the first ${formatNumber(SHOWN_ROWS)} are shown` : "";
  // Values are shown as they came, with no rounding or change of time zone.
  const exact = (/** @type {unknown} */ value) => (typeof value === "string" ? value : JSON.stringify(value));
  const cells = Object.fromEntries(columns.map((name) => [name, exact]));
  const shown = table({ columns, rows: rows.slice(0, SHOWN_ROWS) }, "", cells, String);
  const summary = note(`${count} in ${Math.round(performance.now() - startedAt)} ms${cut}.`);
  put("sql-rows", element("div", { class: "panel" }, summary, shown));
});

form.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) form.requestSubmit();
});

/** @param {string} sql */
function runExample(sql) {
  form.sql.value = sql;
  form.requestSubmit();
}

export function showSql() {
  put("examples", ...Object.entries(EXAMPLES).map(([name, sql]) => button(name, () => runExample(sql))));
  form.sql.value ||= Object.values(EXAMPLES)[0];
}
