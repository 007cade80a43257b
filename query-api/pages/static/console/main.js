import { call, session } from "./api.js";
import { showCrawlList, showSchedule, showStory } from "./crawl.js";
import { showDeadLetters } from "./dead-letters.js";
import { showNews } from "./news.js";
import { showOverview } from "./overview.js";
import { showScores, showSearches } from "./searches.js";
import { showSources } from "./sources.js";
import { showSql } from "./sql.js";
import { attempt, byId, onSubmit, tell } from "./ui.js";

/** @type {Record<string, (fields: URLSearchParams, left: AbortSignal) => unknown>} */
const VIEWS = {
  overview: showOverview,
  sources: showSources,
  crawl: showCrawlList,
  schedule: showSchedule,
  why: showStory,
  news: showNews,
  searches: showSearches,
  explain: showScores,
  "dead-letters": showDeadLetters,
  sql: showSql,
};

let visit = new AbortController();

function navigate() {
  const [name, query] = location.hash.slice(1).split("?");
  // The skip link's target is not a view.
  if (name === "main" && session.token() && !byId("sign-out").hidden) return;
  const view = session.token() ? (Object.hasOwn(VIEWS, name) ? name : "overview") : "sign-in";
  visit.abort();
  visit = new AbortController();
  tell("");
  for (const section of document.querySelectorAll("section")) section.hidden = section.dataset.view !== view;
  for (const part of document.querySelectorAll("nav, #sign-out")) part.toggleAttribute("hidden", view === "sign-in");
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${view}` ? "page" : null;
  }
  document.querySelector("nav [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
  attempt(() => VIEWS[view]?.(new URLSearchParams(query), visit.signal));
}

onSubmit("sign-in", async ({ token }, form) => {
  if (!/^[ -~]+$/.test(token)) throw new Error("The token is wrong.");
  session.open(token);
  form.reset();
  await call("v1/sources");
  navigate();
});
byId("sign-out").addEventListener("click", () => {
  session.close();
  location.reload();
});
addEventListener("hashchange", navigate);
navigate();
