import type { Database } from "../../platform/clickhouse/database.js";
import { sql } from "../../platform/clickhouse/sql.js";
import { taskFor } from "../../schemas/records/crawl.js";
import type { Context } from "../../web/scope/context.js";
import { parseUserUrl } from "../../web/url.js";
import type { UrlStory } from "../operations.js";

const TIMES = ["last_crawled_at", "next_crawl_at", "last_changed_at"];

export async function storiesOf(database: Database, urls: string[]): Promise<Map<string, UrlStory>> {
  if (urls.length === 0) return new Map();
  const stories = await database.rows<UrlStory>(sql`SELECT * FROM freshet.url_states WHERE url IN ${urls}`);
  for (const story of stories) {
    for (const time of TIMES) story[time] &&= `${String(story[time]).replace(" ", "T")}Z`;
  }
  return new Map(stories.map((story) => [story.url, story]));
}

/** A URL's row in the crawl list or, for one that never got there, the reason. */
export async function why({ database, ruleBook }: Context, text: string): Promise<UrlStory> {
  const url = parseUserUrl(text);
  const story = (await storiesOf(database, [url])).get(url);
  if (story) return story;
  const refusal = (await ruleBook.current()).refusalOf(taskFor({ url }));
  const reason =
    refusal ?? "No page that was crawled has a link to it that may be followed, and no sitemap lists it. Submit it.";
  return { url, status: "unknown", reason };
}
