import { element, fill, webLink } from "./dom.js";
import { addSuggestions } from "./suggest.js";

/** @import { Hit, SearchResult } from "../../engine/types.js" */

/** @type {Record<string, string>} */
const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/** @param {string} text */
const unescaped = (text) =>
  text.replace(/&(?:#(x?[\da-f]+)|(\w+));/gi, (whole, code, name) =>
    code ? String.fromCodePoint(Number(`0${code}`)) : (ENTITIES[name] ?? whole),
  );

/** Built as nodes, never as markup, since it is shown on someone else's origin. @param {string} snippet */
const snippetNodes = (snippet) =>
  snippet.split(/<\/?mark>/).map((part, at) => (at % 2 ? element("mark", {}, unescaped(part)) : unescaped(part)));

/** @param {Hit} hit */
const hitItem = ({ url, title, snippet, section }) =>
  element(
    "li",
    { dir: "auto" },
    webLink(section?.url ?? url, title),
    element("p", { class: "snippet" }, ...snippetNodes(snippet)),
  );

/** Most dark pages do not declare a colour scheme, but their text is light. @param {HTMLElement} box */
function themeAround(box) {
  const { colorScheme, color } = getComputedStyle(box.parentElement ?? document.body);
  const channels = /^rgba?\((\d+), (\d+), (\d+)/.exec(color)?.slice(1) ?? [];
  return colorScheme === "normal" && channels.filter((value) => Number(value) > 140).length > 1 ? "dark" : "";
}

/** @param {HTMLScriptElement} script @param {URL} base Where Freshet is. */
export function placeBox(script, base) {
  const { site = "", lang = "", limit = "5", placeholder = "Search", theme = "", target } = script.dataset;
  const input = element("input", { name: "q", type: "search", placeholder, "aria-label": placeholder });
  fill(input, { autocomplete: "off", required: "", dir: "auto" }, []);
  const form = element("form", { class: "search", role: "search" }, input, element("button", {}, "Search"));
  const status = element("p", { class: "aside", role: "status" });
  const hits = element("ol", { class: "hits" });
  addSuggestions(form, base);

  let latest = "";
  /** @param {URLSearchParams} query */
  async function search(query) {
    const page = `${base}?${query}`;
    latest = page;
    try {
      const answer = await fetch(`${base}v1/search?${query}&${new URLSearchParams({ limit })}`);
      /** @type {SearchResult & { detail?: string }} */
      const result = await answer.json();
      if (page !== latest) return;
      fill(hits, {}, result.hits?.map(hitItem) ?? []);
      const correction = result.searched_for && `Searched instead for “${result.searched_for}”. `;
      const outcome = result.total ? element("a", { href: page }, "See all results") : "Nothing was found.";
      fill(status, {}, answer.ok ? [correction, outcome] : [result.detail]);
    } catch {
      // This origin may not read the API, but anyone may open the search page.
      location.assign(page);
    }
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    search(new URLSearchParams(Object.entries({ q: input.value, site, lang }).filter(([, value]) => value)));
  });
  input.addEventListener("input", () => {
    if (input.value) return;
    latest = "";
    for (const part of [status, hits]) part.replaceChildren();
  });

  const box = element("div", { class: "freshet-box" });
  const styles = element("link", { rel: "stylesheet", href: `${base}assets/style.css` });
  const shadow = box.attachShadow({ mode: "open" });
  shadow.append(styles);
  styles.onload = styles.onerror = () => shadow.append(form, hits, status);

  const place = () => {
    const parent = target ? document.querySelector(target) : null;
    if (parent) parent.append(box);
    else if (document.body.contains(script)) script.after(box);
    else document.body.prepend(box);
    box.dataset.theme = theme || themeAround(box);
  };
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", place);
  else place();
}
