import { startSite } from "../support/site.js";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const ago = (ms) => new Date(Math.floor((Date.now() - ms) / 1000) * 1000);

const tag = (name, text) => (text ? `<${name}>${text}</${name}>` : "");

/** An RSS feed as a route. An item's `path` may be a whole URL. */
export function rss(items, head = "") {
  const entries = items.map(({ path, title, summary, date, guid }) => {
    const link = path.startsWith("/") ? `{origin}${path}` : path;
    const fields = { title, link, description: summary, pubDate: date?.toUTCString(), guid };
    return tag(
      "item",
      Object.entries(fields)
        .map(([name, text]) => tag(name, text))
        .join(""),
    );
  });
  return {
    headers: { "content-type": "application/rss+xml" },
    body: `<rss xmlns:atom="http://www.w3.org/2005/Atom"><channel><title>Wire</title>${head}${entries.join("")}</channel></rss>`,
  };
}

export const article = (title, text = title, date = undefined) =>
  `<title>${title}</title>${date ? `<meta property="article:published_time" content="${date.toISOString()}">` : ""}<p>${text}</p>`;

export const FEED_LINK = '<link rel="alternate" type="application/rss+xml" href="/feed">';

/** A site whose feed, at /feed, and pages follow its list of items. */
export async function startPublisher(items = [], { host, head = "", routes = {} } = {}) {
  const site = await startSite({ "/": article("Front page"), ...routes }, host);
  const publish = (...more) => {
    items = [...more, ...items.filter(({ path }) => !more.some((item) => item.path === path))];
    for (const { path, title, summary, page } of more) site.routes[path] = page ?? article(title, summary);
    site.routes["/feed"] = rss(items, head);
  };
  publish(...items);
  const asked = (path) => site.paths().filter((each) => each === path).length;
  return Object.assign(site, { feed: `${site.origin}/feed`, publish, asked });
}

export async function addFeeds(freshet, ...urls) {
  await freshet.must("POST", "/v1/feeds", { body: { urls } });
  await freshet.settle();
}

export const newsOf = (freshet, token = null) => freshet.must("GET", "/v1/news?limit=100", { token });

export const PATIENTLY = { timeout: 60_000, interval: 50 };
