import { SOURCE_KINDS } from "../../schemas/tables.js";
import { UrlStatus } from "../http/shapes.js";
import { type Html, html, options } from "./html.js";
import type { Page } from "./layout.js";

const plainOptions = (values: readonly string[]) => options(values.map((value) => [value, value]));

/** A titled box that the console's script fills. */
const panel = (id: string, title: string) => html`<div class="panel"><h2>${title}</h2><div id="${id}"></div></div>`;

const overview = html`<div id="figures" class="figures"></div>
  ${panel("pipeline", "Pipeline")}
  <div class="columns">
    ${panel("plot-crawled", "URLs by time of last fetch")}${panel("plot-status", "URLs by status")}
    ${panel("plot-speed", "Response times")}${panel("plot-hosts", "Indexed pages by host")}
  </div>`;

const sources = (base: string) => html`<form id="add-source" class="row">
    <label class="wide">Address<input name="url" inputmode="url" placeholder="https://example.org/docs/" required></label>
    <label>Kind<select name="kind">${plainOptions(SOURCE_KINDS)}</select></label>
    <label class="check"><input name="trusted" type="checkbox">Trusted</label>
    <button>Add source</button>
  </form>
  ${panel("source-list", "Sites, sitemaps and feeds")}
  <div class="panel"><h2>A search box for your site</h2>
    <p>Put this where the box should be, on any page of a crawled site.</p>
    <pre><code>${`<script src="${base}box.js" async></script>`}</code></pre>
  </div>`;

const crawlList = html`<form id="filter-crawl" class="row">
    <label class="wide">Address contains<input name="text"></label>
    <label>Host<input name="host"></label>
    <label>Status<select name="status"><option value="">any</option>
      ${plainOptions(UrlStatus.exclude(["unknown"]).options)}</select></label>
    <button>Filter</button>
  </form>
  <div class="panel" id="crawl-rows"></div>`;

const why = html`<p>Why is a page not in the index, or when is it fetched again?</p>
  <form id="ask-why" class="row">
    <label class="wide">Address<input name="url" inputmode="url" required></label><button>Look up</button>
  </form>
  <div id="story" aria-live="polite"></div>`;

const searches = html`<div class="columns">
    ${panel("top-searches", "Most frequent, past week")}${panel("empty-searches", "Found nothing, past week")}
  </div>`;

const explain = html`<form id="ask-score" class="row">
    <label class="wide">Query<input name="q" type="search" required></label><button>Explain</button>
  </form>
  <div id="scores"></div>`;

const sql = html`<form id="run-sql">
    <label>Query<textarea name="sql" rows="8" spellcheck="false" autocapitalize="none" required></textarea></label>
    <div class="row"><button>Run</button><span class="aside">Ctrl+Enter, or try:</span><span id="examples"></span></div>
  </form>
  <div id="sql-rows"></div>`;

/** The page holds no data and no token: its script asks the API, with a token that no other site can make it send. */
export function consolePage(base: string): Page {
  // Each id is also a key of VIEWS in static/console/main.js.
  const views: [id: string, title: string, content: Html][] = [
    ["overview", "Overview", overview],
    ["sources", "Sources", sources(base)],
    ["crawl", "Crawl list", crawlList],
    ["schedule", "Schedule", panel("schedule-rows", "What is fetched next")],
    ["why", "Look up a URL", why],
    ["news", "News", html`${panel("trending", "Trending words")}${panel("stories", "Latest stories")}`],
    ["searches", "Searches", searches],
    ["explain", "Explain a score", explain],
    ["dead-letters", "Dead letters", panel("letters", "Records that could not be handled")],
    ["sql", "SQL", sql],
  ];
  return {
    kind: "console",
    title: "Console",
    script: "console/main.js",
    header: html`<nav aria-label="Console" hidden>${views.map(([id, title]) => html`<a href="#${id}">${title}</a>`)}</nav>
      <button id="sign-out" class="quiet" hidden>Sign out</button>`,
    main: html`<p id="notice" class="notice" role="status"></p>
      <section data-view="sign-in"><h1>Console</h1>
        <noscript><p class="notice bad">The console needs JavaScript.</p></noscript>
        <p>The token is the value of <code>FRESHET_ADMIN_TOKEN</code> or, if that is not set, the text of the file
          <code>admin-token</code> in the data folder. It is kept in this tab only.</p>
        <form id="sign-in" class="row" method="dialog">
          <label class="wide">Admin token<input name="token" type="password" autocomplete="current-password" required></label>
          <button>Sign in</button>
        </form>
      </section>
      ${views.map(([id, title, content]) => html`<section data-view="${id}" hidden><h1>${title}</h1>${content}</section>`)}`,
  };
}
