import { messageOf } from "../../platform/errors.js";
import { Output } from "../../platform/runner/processor.js";
import type { ReadPage } from "../../schemas/page.js";
import type { PageFetched, Visit } from "../../schemas/records/crawl.js";
import type { CrawlSettings } from "../../schemas/settings/crawl.js";
import type { NewsSettings } from "../../schemas/settings/news.js";
import { pagesLinks, pagesTokens, urlsVisited } from "../../schemas/topics.js";
import type { CrawlRules } from "../../web/scope/crawl-rules.js";
import { tellNews } from "../news/page-news.js";
import { quietRhythm, readFeed } from "../news/read-feed.js";
import { removedTokens, unindexedLinks } from "./page-records.js";
import { readDocument, type Surroundings } from "./read-document.js";
import { findSitemaps, readSitemap } from "./read-sitemap.js";
import { redirect } from "./redirect.js";
import { rhythmOf } from "./revisit.js";
import { takeBackScope, takeForPage } from "./second-thoughts.js";
import { type Finding, failedVisit, unchangedVisit, visitWith } from "./visit-record.js";

export interface Setting {
  rules: CrawlRules;
  crawl: CrawlSettings;
  news: NewsSettings;
  countryOf: Surroundings["countryOf"];
}

type Listening = Setting & Pick<Surroundings, "onIndexed">;

function withdraw(page: PageFetched, output: Output): Finding {
  output.send(pagesTokens, [removedTokens(page)]).send(pagesLinks, [unindexedLinks(page)]);
  const { outcome, reason } = page;
  return {
    status: outcome === "gone" ? "gone" : "excluded",
    reason,
    ...(outcome === "disallowed" && { robots: outcome }),
  };
}

function readContent(page: PageFetched, { rules, countryOf, onIndexed }: Listening, output: Output): Promise<Finding> {
  const { task } = page;
  if (task.kind === "page") {
    return readDocument(
      page,
      { countryOf, onIndexed, siteCountry: rules.policyFor(task)?.settings.country ?? "" },
      output,
    );
  }
  return readSitemap(
    page,
    task.sponsors.filter((sponsor) => rules.source(sponsor)?.kind === "sitemap"),
    output,
  );
}

async function visitOf(page: PageFetched, setting: Listening, output: Output): Promise<Visit> {
  const { task, outcome } = page;
  const rhythm =
    task.kind === "feed" ? quietRhythm(setting.news) : rhythmOf(setting.crawl, setting.rules.isTrusted(task.url));
  if (outcome === "failed") return failedVisit(page, page.reason, rhythm);
  if (outcome === "unchanged" && task.previous) return unchangedVisit(page, task.previous, rhythm);
  if (outcome === "redirect") return visitWith(page, redirect(page, page.location, output), rhythm);
  if (outcome !== "content") return visitWith(page, withdraw(page, output), rhythm);
  const sentBefore = output.records.length;
  try {
    if (task.kind === "feed") return readFeed(page, setting.news, output);
    return visitWith(page, await readContent(page, setting, output), rhythm);
  } catch (error) {
    output.records.length = sentBefore;
    takeForPage(page, setting.rules, output);
    return failedVisit(page, `It could not be read: ${messageOf(error).slice(0, 300).replace(/\.$/, "")}.`, rhythm);
  }
}

/** Everything that follows from one fetch. */
export async function interpret(fetched: PageFetched, setting: Setting): Promise<Output> {
  const isPublic = fetched.restricted && setting.rules.policyFor(fetched.task)?.settings.public;
  const page = isPublic ? { ...fetched, restricted: false } : fetched;
  const output = new Output();
  let indexed: ReadPage | undefined;
  const onIndexed = (read: ReadPage) => {
    indexed = read;
  };
  const source = page.origin === "fetch" ? setting.rules.sourceAt(page.task.url) : undefined;
  // Before the page's links, which the scope must let in.
  const site = source?.kind === "site" && takeBackScope(fetched, source, output);
  const visit = await visitOf(page, { ...setting, onIndexed }, output);
  if (page.origin === "reindex") return output;
  if (page.origin === "fetch" && page.task.kind === "page") tellNews(page, visit, indexed, setting, output);
  if (site && page.outcome !== "redirect" && page.outcome !== "failed") findSitemaps(page, site, output);
  return output.send(urlsVisited, [visit]);
}
