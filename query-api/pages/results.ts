import { unescape as percentDecoded } from "node:querystring";
import { escapeUTF8 } from "entities/escape";
import { BLOCK_SEPARATOR } from "../../text/analysis/passages.js";
import { mayBeSentence } from "../engine/query/parts.js";
import { EXACT_TOTAL, type Hit, type SearchResult } from "../engine/types.js";
import { activeFilters, filterForm } from "./filters.js";
import { type Content, type Html, html, snippetHtml, webAddress } from "./html.js";
import { linkTo, MAX_PAGE, PAGE_SIZE, parametersOf, type SearchState } from "./search-state.js";
import { formatAge, formatDay, formatNumber } from "./words.js";

const PAGE_LINKS = 5;
const COPIES_SHOWN = 3;

function breadcrumb(address: string): Content {
  const url = URL.parse(address);
  if (!url) return address;
  const steps = `${url.pathname}${url.search}`.split("/").filter(Boolean);
  return html`<b>${url.host}</b>${steps.map((step) => html` › <bdi>${percentDecoded(step)}</bdi>`)}`;
}

function published({ published_at, fresh }: Hit): Content {
  if (!published_at) return fresh && html`<span class="fresh">New</span>`;
  const at = Date.parse(published_at);
  return fresh
    ? html`<time class="fresh" datetime="${published_at}">New · ${formatAge(Date.now() - at)}</time>`
    : html`<time datetime="${published_at}">${formatDay(at)}</time>`;
}

function missingWords(missing: string[], state: SearchState): Content {
  if (missing.length === 0) return undefined;
  const [word] = missing;
  // Quotation marks would demand nothing of one word in a sentence, and too much of a choice.
  const canInsist = word.includes(" ") ? !word.includes(" OR ") : !mayBeSentence(state.q);
  const insisting = html`· <a href="${linkTo(state, { q: `${state.q} "${word}"` })}">Must include ${word}</a>`;
  return html`<p class="aside">Missing: ${missing.map((each) => html`<s>${each}</s> `)}${canInsist && insisting}</p>`;
}

function otherCopies({ copies = [] }: Hit): Content {
  const links = copies
    .slice(0, COPIES_SHOWN)
    .map(({ url }, at) => html`${at > 0 && ", "}<a href="${webAddress(url)}">${URL.parse(url)?.host ?? url}</a>`);
  const more = copies.length - links.length;
  return links.length > 0 && html`<p class="aside">Also at ${links}${more > 0 && ` and ${more} more`}</p>`;
}

/** A passage may open with its heading, which a result shows already. That copy then takes the marks. */
function splitOff(heading: string, snippet: string): [heading: Content, rest: string] {
  const rest = snippet.split(BLOCK_SEPARATOR);
  const opening = rest.splice(0, heading.split(BLOCK_SEPARATOR).length).join(BLOCK_SEPARATOR);
  const repeats = rest.length > 0 && opening.replace(/<\/?mark>/g, "") === escapeUTF8(heading);
  return repeats ? [snippetHtml(opening), rest.join(BLOCK_SEPARATOR)] : [heading, snippet];
}

function hitItem(hit: Hit, state: SearchState): Html {
  const { url, section, language } = hit;
  const [title, passage] = splitOff(hit.title || url, hit.snippet);
  const [sectionTitle, snippet] = section ? splitOff(section.title, passage) : [undefined, passage];
  const inLanguage = html`dir="auto"${language && html` lang="${language}"`}`;
  return html`<li>
    <h2 ${inLanguage}><a href="${webAddress(url)}">${title}</a></h2>
    <p class="origin"><cite>${breadcrumb(url)}</cite>${published(hit)}</p>
    ${snippet && html`<p class="snippet" ${inLanguage}>${snippetHtml(snippet)}</p>`}
    ${section && html`<p class="aside">Jump to <a href="${webAddress(section.url)}" ${inLanguage}>${sectionTitle}</a></p>`}
    ${otherCopies(hit)}${missingWords(hit.missing, state)}
  </li>`;
}

type ShownResult = SearchResult & { took_ms: number };

function paging(state: SearchState, total: number): Content {
  const { page } = state;
  const last = Math.min(MAX_PAGE, Math.ceil(total / PAGE_SIZE));
  if (last <= 1) return undefined;
  const first = Math.max(1, Math.min(page - Math.floor(PAGE_LINKS / 2), last - PAGE_LINKS + 1));
  const numbers = Array.from({ length: Math.min(PAGE_LINKS, last) }, (_, at) => first + at);
  const to = (page: number) => linkTo(state, { page });
  return html`<nav class="paging" aria-label="Pages of results">
    ${page > 1 && html`<a rel="prev" href="${to(page - 1)}">Previous</a>`}
    ${numbers.map((n) => html`<a href="${to(n)}" aria-label="Page ${n}"${n === page && html` aria-current="page"`}>${n}</a>`)}
    ${page < last && html`<a rel="next" href="${to(page + 1)}">Next</a>`}
  </nav>`;
}

/** Only dated pages make a feed. */
const feedLink = ({ q, site, lang, country, from, to }: SearchState, hits: Hit[]): Content =>
  hits.some(({ published_at }) => published_at) &&
  html`<p class="aside follow"><a type="application/atom+xml"
    href="v1/search.atom?${new URLSearchParams(parametersOf({ q, site, lang, country, from, to, page: 1 })).toString()}">Follow this search as a feed</a></p>`;

function nothingFound(state: SearchState, total: number, filtered: boolean): Html {
  if (total > 0) {
    return html`<div class="empty"><h2>There are no more results</h2>
      <p><a href="${linkTo(state, {})}">Go to the first page</a></p></div>`;
  }
  const unfiltered = linkTo({ q: state.q, page: 1 }, {});
  return html`<div class="empty"><h2>Nothing matches <q>${state.q}</q></h2><ul>
    ${filtered && html`<li><a href="${unfiltered}">Search again without the filters</a>.</li>`}
    ${/["]|(^|\s)(-|\w+:)\S/.test(state.q) && html`<li>Leave out quotes and operators: each one narrows the search.</li>`}
    <li>Check the spelling, or try other words.</li>
    <li>If a page is missing, <a href="submit">submit it</a>. A site that was just added may still be being crawled.</li>
  </ul></div>`;
}

function tally({ total, took_ms }: ShownResult, page: number): string {
  const count = total > EXACT_TOTAL ? `Over ${formatNumber(EXACT_TOTAL)}` : formatNumber(total);
  const time = took_ms < 10 ? Math.max(0.1, took_ms).toFixed(1) : Math.round(took_ms);
  return `${count} ${total === 1 ? "result" : "results"} in ${time} ms${page > 1 ? `, page ${page}` : ""}`;
}

export function resultsView(state: SearchState, result: ShownResult): Html {
  const { hits, total, searched_for } = result;
  const chips = activeFilters(state);
  const searched = { ...state, q: searched_for ?? state.q };
  return html`<h1 class="unseen">Results for ${state.q}</h1>
    <div class="summary"><p>${tally(result, state.page)}</p>${chips}</div>
    ${filterForm(state, result.facets)}
    <div class="found">
      ${result.missing_slices && html`<p class="correction">Part of the index is not answering, so some results may be missing.</p>`}
      ${
        searched_for &&
        html`<p class="correction">Searched instead for <a href="${linkTo(searched, {})}"><b>${searched_for}</b></a>.
        <span>Search only for <a href="${linkTo(state, { verbatim: true })}">${state.q}</a></span></p>`
      }
      ${
        hits.length > 0
          ? [
              html`<ol class="hits">${hits.map((hit) => hitItem(hit, searched))}</ol>`,
              paging(state, total),
              feedLink(searched, hits),
            ]
          : nothingFound(state, total, chips.length > 0)
      }
    </div>`;
}
