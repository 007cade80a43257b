import type { News } from "../answers.js";
import { type Content, html, webAddress } from "./html.js";
import { linkTo } from "./search-state.js";
import { formatAge } from "./words.js";

export const STORIES_SHOWN = 5;
const WORDS_SHOWN = 8;
/** Weaker bursts are mostly common words that two stories happen to share. */
const CLEAR_BURST = 0.5;

const storyItem = ({ url, title, source, published_at }: News["stories"][number]) => html`<li>
  <a href="${webAddress(url)}" dir="auto">${title || url}</a>
  <p class="aside">${source} · <time datetime="${published_at}">${formatAge(Date.now() - Date.parse(published_at))}</time></p>
</li>`;

const wordLink = ({ word }: News["trending"][number]) =>
  html`<a class="chip" href="${linkTo({ q: word, page: 1 }, {})}">${word}</a>`;

/** Nothing at all where there is no news, as on a documentation site. */
export function latestNews(news: News | undefined): Content {
  if (!news?.stories.length) return undefined;
  const words = news.trending.filter(({ qdf }) => qdf >= CLEAR_BURST).slice(0, WORDS_SHOWN);
  return html`<div class="news">
    ${words.length > 0 && html`<h2>Trending</h2><p class="words">${words.map(wordLink)}</p>`}
    <h2>Latest stories</h2><ol>${news.stories.map(storyItem)}</ol>
  </div>`;
}
