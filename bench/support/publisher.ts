import { serve } from "./site.js";

export const INDEXNOW_KEY = "benchmark-key";

export interface Item {
  title: string;
  summary: string;
  /** Only on the page, and not in the feed. */
  text: string;
}

/** A site with a page for each story, and a feed of the newest at every path that starts with /feed. */
export async function startPublisher(host: string, feedLength = 10) {
  const stories: (Item & { date: Date })[] = [];
  const polls = new Map<string, number[]>();
  const itemAt = (at: number) => {
    const { title, summary, date } = stories[at];
    return `<item><title>${title}</title><link>/${at}</link><description>${summary}</description><pubDate>${date.toUTCString()}</pubDate></item>`;
  };
  const origin = await serve(host, ({ url = "", headers }, response) => {
    const story = /^\/\d+$/.test(url) && stories[Number(url.slice(1))];
    if (url.startsWith("/feed")) {
      polls.set(url, [...(polls.get(url) ?? []), performance.now()]);
      const etag = `"${stories.length}"`;
      if (headers["if-none-match"] === etag) return void response.writeHead(304).end();
      const items = Array.from({ length: Math.min(feedLength, stories.length) }, (_, at) =>
        itemAt(stories.length - 1 - at),
      );
      response.writeHead(200, { etag }).end(`<rss><channel>${items.join("")}</channel></rss>`);
    } else if (story) {
      const date = `<meta property="article:published_time" content="${story.date.toISOString()}">`;
      response
        .setHeader("content-type", "text/html")
        .end(`<title>${story.title}</title>${date}<p>${story.summary}<p>${story.text}`);
    } else if (url === "/") response.setHeader("content-type", "text/html").end("<title>Front page</title>");
    else response.writeHead(url === `/${INDEXNOW_KEY}.txt` ? 200 : 404).end(INDEXNOW_KEY);
  });
  const feed = `${origin}/feed`;
  const params = ["A paper", `${origin}/`, feed].map((value) => `<param><value>${value}</value></param>`).join("");
  const call = `<methodCall><methodName>weblogUpdates.extendedPing</methodName><params>${params}</params></methodCall>`;
  return {
    ...{ origin, feed, polls },
    publish: (item: Item) => `${origin}/${stories.push({ ...item, date: new Date() }) - 1}`,
    ping: (freshet: string) => fetch(`${freshet}/RPC2`, { method: "POST", body: call }).then((reply) => reply.text()),
  };
}
