import { type Article, frontPage, pageOf } from "./article.js";
import { FIELD_GUIDE } from "./field-guide.js";
import { type DemoSite, serveSite } from "./site.js";
import { WATERWAYS } from "./waterways.js";

function serveArticles(name: string, welcome: string, articles: Article[]): Promise<DemoSite> {
  const all = [frontPage(name, welcome, articles), ...articles];
  return serveSite((path) => {
    const article = all.find((each) => each.path === path);
    return article && { type: "text/html", body: pageOf(article, name) };
  });
}

/** The demo's standing pages. */
export async function serveDemoWeb(): Promise<DemoSite[]> {
  const guide = await serveArticles("A field guide to rivers", "How rivers work, and what lives in them.", FIELD_GUIDE);
  const welcome = `Enjoy the valley's river safely. For its wildlife, see [the field guide to rivers](${guide.origin}/).`;
  return [guide, await serveArticles("Valley waterways", welcome, WATERWAYS)];
}
