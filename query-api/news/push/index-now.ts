import { LRUCache } from "lru-cache";
import { Output } from "../../../platform/runner/processor.js";
import { hintOf } from "../../../schemas/records/news.js";
import { newsHinted } from "../../../schemas/topics.js";
import { Allowance } from "../../../web/allowance.js";
import { crawlerClient } from "../../../web/http-client.js";
import type { Context } from "../../../web/scope/context.js";
import type { CrawlRules } from "../../../web/scope/crawl-rules.js";
import { hostOf, normalizeUrl, originOf, scopeOf } from "../../../web/url.js";
import { sortSubmitted } from "../../operator/submit.js";
import type { Write } from "./operations.js";
import { addedFeedAt } from "./ping.js";

const KEY = /^[a-z0-9-]{8,128}$/i;
const KEY_FILE = { timeoutMs: 5000, maxBytes: 4096, trustedMs: 3_600_000 };

export interface Notice {
  host?: string;
  key: string;
  keyLocation?: string | null;
  urlList: string[];
}

export interface Verdict {
  status: 200 | 400 | 403 | 422 | 429;
  detail: string;
}

/** The protocol lets one list mix http and https. */
const withoutScheme = (url: string) => url.slice(url.indexOf("//") + 2);

function faultIn({ host, key }: Notice, urls: string[], keyFile: string): string | undefined {
  const authority = withoutScheme(originOf(urls[0]));
  if (!KEY.test(key)) return "The key must be 8 to 128 letters, digits and dashes.";
  if (host !== undefined && ![authority, hostOf(urls[0])].includes(URL.parse(`http://${host}`)?.host ?? "")) {
    return "The URLs do not belong to the host.";
  }
  if (!/^[^?]*\.txt$/i.test(keyFile)) return "keyLocation must be the URL of a .txt file.";
  const proved = withoutScheme(scopeOf(keyFile));
  if (!urls.every((url) => withoutScheme(url).startsWith(proved))) {
    return "Every URL must be on the key file's host, and in or below its directory.";
  }
}

export function createIndexNow({ ruleBook, settings: { crawl } }: Context, write: Write) {
  const checks = new LRUCache<string, Promise<boolean>>({ max: 10_000, ttl: KEY_FILE.trustedMs });
  const keyFetches = new Allowance(10, 2000);

  async function holdsKey(url: string, key: string, rules: CrawlRules, page: string): Promise<boolean> {
    const { timeoutMs, maxBytes } = KEY_FILE;
    const client = crawlerClient(crawl, timeoutMs);
    const headers = rules.policyFor({ url: page, sponsors: [] })?.secretFor(url);
    const reply = await client.request({ url, headers, maxBytes, allowPrivate: rules.allowsPrivate(url) });
    await client.close();
    return "status" in reply && reply.status === 200 && reply.body.toString().trim() === key;
  }

  return async (notice: Notice): Promise<Verdict> => {
    const { key, keyLocation, urlList } = notice;
    const urls = urlList.flatMap((text) => normalizeUrl(text) ?? []);
    if (urls.length < urlList.length) return { status: 400, detail: "Every URL must be a whole http or https URL." };
    const rules = await ruleBook.current();
    const feeds = urls.flatMap((url) => addedFeedAt(url, rules) ?? []);
    const pages = sortSubmitted(
      urls.filter((url) => !addedFeedAt(url, rules)),
      rules,
      true,
    ).urls;
    const first = pages[0] ?? feeds[0]?.url;
    const keyFile = keyLocation ? (normalizeUrl(keyLocation) ?? "") : `${originOf(first ?? urls[0])}/${key}.txt`;
    const fault = faultIn(notice, urls, keyFile);
    if (fault || !first) return { status: 422, detail: fault ?? "None of the URLs is on a site that is crawled here." };

    const proof = `${keyFile} ${key}`;
    let check = checks.get(proof);
    if (!check) {
      if (!keyFetches.spend(hostOf(keyFile))) return { status: 429, detail: "Too many keys were tried for this host." };
      check = holdsKey(keyFile, key, rules, first);
      checks.set(proof, check);
    }
    if (!(await check)) {
      checks.delete(proof);
      return { status: 403, detail: `${keyFile} could not be read, or does not hold the key.` };
    }
    const hints = feeds.map(({ url, sponsors }) => hintOf({ by: "owner", url, feeds: [url], sponsors }));
    await write(new Output().send(newsHinted, [...hints, hintOf({ by: "owner", url: first, pages })]));
    return { status: 200, detail: `${pages.length + feeds.length} of ${urls.length} URLs will be fetched.` };
  };
}
