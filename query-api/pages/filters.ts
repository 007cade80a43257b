import type { SearchResult } from "../engine/types.js";
import { type Html, html, options } from "./html.js";
import { dayOf, FILTERS, linkTo, PERIOD_DAYS, type SearchState } from "./search-state.js";
import { countries, formatDay, formatNumber, languageName } from "./words.js";

type Choice = readonly [value: string, label: string];
type Facet = { value: string; count: number }[];

/** The chosen value stays on offer even when nothing matches it. */
function facetChoices(facet: Facet = [], chosen: string | undefined, name = (value: string) => value): Choice[] {
  const choices = facet
    .filter(({ value }) => value)
    .map(({ value, count }): Choice => [value, `${name(value)} (${formatNumber(count)})`]);
  return chosen && !facet.some(({ value }) => value === chosen) ? [[chosen, name(chosen)], ...choices] : choices;
}

export function filterForm(state: SearchState, facets: SearchResult["facets"]): Html {
  const select = (name: "site" | "lang" | "country" | "past" | "sort", label: string, any: string, rest: Choice[]) =>
    html`<div><label for="${name}">${label}</label>
      <select id="${name}" name="${name}">${options([["", any], ...rest], state[name])}</select></div>`;
  const day = (name: "from" | "to", label: string) =>
    html`<div><label for="${name}">${label}</label>
      <input id="${name}" name="${name}" type="date" max="9999-12-31" value="${dayOf(state[name])}"></div>`;
  const periods = Object.keys(PERIOD_DAYS).map((period): Choice => [period, `Past ${period}`]);
  return html`<details class="filters"><summary>Filters</summary>
    <form action="./" aria-label="Filters">
      <input type="hidden" name="q" value="${state.q}">
      ${state.verbatim && html`<input type="hidden" name="verbatim" value="1">`}
      ${select("site", "Site", "Any site", facetChoices(facets?.site, state.site))}
      ${select("lang", "Language", "Any language", facetChoices(facets?.language, state.lang, languageName))}
      ${select("country", "Country", "Any country", [...countries()])}
      ${select("past", "Published", "Any time", periods)}
      ${day("from", "From")}${day("to", "To")}
      ${select("sort", "Order", "Best match first", [["date", "Newest first"]])}
      <button class="quiet">Apply filters</button>
    </form>
  </details>`;
}

/** Each filter that is set, as a link that removes it. */
export function activeFilters(state: SearchState): Html[] {
  const { site, lang, country, past, from, to, sort } = state;
  const labels = {
    site,
    lang: lang && languageName(lang),
    country: country && (countries().get(country) ?? country),
    past: past && `Past ${past}`,
    from: from !== undefined && `From ${formatDay(from)}`,
    to: to !== undefined && `To ${formatDay(to)}`,
    sort: sort === "date" && "Newest first",
  };
  return FILTERS.filter((name) => labels[name]).map(
    (name) =>
      html`<a class="chip" href="${linkTo(state, { [name]: undefined })}"><span class="unseen">Remove the filter </span>${labels[name]}<span aria-hidden="true">×</span></a>`,
  );
}
