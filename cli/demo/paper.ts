import { html } from "../../query-api/pages/html.js";
import { type Article, frontPage, pageOf } from "./article.js";
import { type DemoSite, serveSite } from "./site.js";
import type { DemoStory } from "./stories.js";

export interface Paper extends DemoSite {
  feed: string;
  publish(story: DemoStory, publishedAt: number): void;
}

const itemOf = ({ path, title, text, publishedAt = 0 }: Article) => html`
  <item>
    <title>${title}</title><link>${path}</link><description>${text}</description>
    <pubDate>${new Date(publishedAt).toUTCString()}</pubDate>
  </item>`;

/** A news site with a live RSS feed. */
export async function servePaper(name: string): Promise<Paper> {
  const articles: Article[] = [];
  const site = await serveSite((path) => {
    if (path === "/feed") {
      const feed = html`<rss version="2.0"><channel><title>${name}</title>${articles.map(itemOf)}</channel></rss>`;
      return { type: "application/rss+xml", body: String(feed) };
    }
    const article = [frontPage(name, "News from the valley.", articles), ...articles].find(
      (each) => each.path === path,
    );
    return article && { type: "text/html", body: pageOf(article, name) };
  });
  return {
    ...site,
    feed: `${site.origin}/feed`,
    publish({ title, text }, publishedAt) {
      articles.unshift({ path: `/${title.toLowerCase().replace(/\W+/g, "-")}`, title, text, publishedAt });
    },
  };
}
