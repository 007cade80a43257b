import { MAX_QUERY_LENGTH } from "../engine/query/parse.js";
import { decoded } from "../engine/results/found.js";
import type { AppContext } from "../http/context.js";
import { recent } from "../http/recent.js";
import { type Route, route } from "../http/route.js";
import type { TimedSearch } from "../http/timed-search.js";
import { type Content, type Html, html } from "./html.js";
import { latestNews, STORIES_SHOWN } from "./latest-news.js";
import { logo, type Page, sendPage } from "./layout.js";
import { resultsView } from "./results.js";
import { PageParameters, parametersOf, requestFor, type SearchState, salvagedState } from "./search-state.js";

const OPERATORS = [
  ['"spring flood"', "These words, in this order"],
  ["river -thames", "Without a word"],
  ["otter OR beaver", "Either word"],
  ["site:example.org", "On one site"],
  ["intitle:salmon", "With a word in the title"],
  ["lang:de filetype:pdf", "In a language, or of a type"],
  ["after:2026-03-01", "Published after, or before:, a date"],
];

/** A new query keeps the filters. */
function searchForm(state: SearchState): Html {
  const kept = parametersOf({ ...state, q: "", page: 1, verbatim: false });
  return html`<form class="search" role="search" action="./">
    <input name="q" type="search" value="${state.q}" aria-label="Search" placeholder="Search" dir="auto" required
      maxlength="${MAX_QUERY_LENGTH}" autocomplete="off" autocapitalize="none" spellcheck="false"${!state.q && html` autofocus`}>
    ${kept.map(([name, value]) => html`<input type="hidden" name="${name}" value="${value}">`)}
    <button>Search</button>
  </form>`;
}

const homePage = (name: string, state: SearchState, news: Content): Page => ({
  kind: "home",
  script: "search.js",
  main: html`<h1 class="brand">${logo(name)}</h1>
    ${searchForm({ ...state, q: "" })}
    <details class="tips"><summary>Search tips</summary><dl>
      ${OPERATORS.map(([example, meaning]) => html`<dt><code>${example}</code></dt><dd>${meaning}</dd>`)}
    </dl></details>
    ${news}`,
});

const resultsPage = (state: SearchState, main: Html): Page => ({
  kind: "results",
  title: state.q,
  script: "search.js",
  header: searchForm(state),
  main,
});

export function searchPage({ settings, desk }: AppContext, search: TimedSearch): Route {
  // The home page is everybody's, and is shown without news when that is slow to come.
  const publicNews = recent(1000, async () => desk?.news(STORIES_SHOWN, false));
  return route({
    method: "get",
    path: "/",
    query: PageParameters,
    async handle({ query: state, caller, response }) {
      if (!state.q.trim()) {
        return sendPage(response, settings, homePage(settings.title, state, latestNews(await publicNews())));
      }
      const result = decoded(await search(requestFor(state, caller.privileged), caller.address));
      sendPage(response, settings, resultsPage(state, resultsView(state, result)));
    },
    refuse({ status, message }, { query }, response) {
      const state = salvagedState({ ...query, q: typeof query.q === "string" && query.q.slice(0, MAX_QUERY_LENGTH) });
      const main = html`<div class="found empty"><h1>This search could not be made</h1><p>${message}</p></div>`;
      sendPage(response, settings, resultsPage(state, main), status);
    },
  });
}
