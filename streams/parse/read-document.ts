import type { Output } from "../../platform/runner/processor.js";
import type { ReadPage } from "../../schemas/page.js";
import { type PageFetched, urlsFoundBy } from "../../schemas/records/crawl.js";
import { pagesLinks, pagesTokens, urlsFound } from "../../schemas/topics.js";
import { analysePage } from "../../text/analysis/analyse-page.js";
import type { CountryClues } from "../../text/country.js";
import { readPage } from "../../text/reading/read-page.js";
import { traitsOf } from "../../text/traits.js";
import { believed } from "../../web/feed-listing.js";
import { directivesOf } from "../../web/robots-directives.js";
import { unpackBody } from "../../web/stored-body.js";
import { gistOf, removedTokens, unindexedLinks } from "./page-records.js";
import { redirect } from "./redirect.js";
import { type Finding, INDEXED } from "./visit-record.js";

export interface Surroundings {
  countryOf(clues: CountryClues): string;
  siteCountry: string;
  /** Told of a page that goes into the index, with the date that it gets there. */
  onIndexed(read: ReadPage): void;
}

const believableDate = ({ publishedAt, updatedAt, fetchedAt }: PageFetched, read: ReadPage): number =>
  believed(publishedAt, fetchedAt) || believed(read.publishedAt, fetchedAt) || updatedAt;

function follow(page: PageFetched, read: ReadPage, output: Output): void {
  const { url, depth, sameness } = page.task;
  const urls = new Set(read.links.filter(({ nofollow }) => !nofollow).map((link) => link.url));
  if (read.canonical && read.canonical !== url) urls.add(read.canonical);
  if (urls.size === 0) return;
  // What is new on a first page that was pinged is what the ping was about.
  const lane = page.task.lane === "news" && depth === 0 ? "news" : "discovered";
  output.send(urlsFound, [
    urlsFoundBy({ via: "link", lane, urls: [...urls], foundOn: url, depth: depth + 1, sameness, gist: gistOf(read) }),
  ]);
}

/** Turns a page's content into its tokens, its links and the URLs to fetch next. */
export async function readDocument(page: PageFetched, around: Surroundings, output: Output): Promise<Finding> {
  const { task, contentType, contentLanguage, restricted, fetchMs } = page;
  const { url } = task;
  const read = await readPage({ url, contentType, contentLanguage, body: unpackBody(page.body) });
  const { noindex, nofollow } = directivesOf(page.robotsHeader, read.robotsMeta);
  for (const link of page.links)
    read.links.push({ url: link, text: "", nofollow: false, inMenu: false, isContext: false });
  if (nofollow) for (const link of read.links) link.nofollow = true;
  follow(page, read, output);

  if (read.refreshTo && read.refreshTo !== url) return redirect(page, read.refreshTo, output);
  if (noindex) {
    output.send(pagesTokens, [removedTokens(page)]).send(pagesLinks, [unindexedLinks(page, read.links)]);
    return { status: "excluded", robots: "noindex", reason: "It asks not to be indexed (noindex)." };
  }

  const analysis = analysePage(url, read);
  const traits = traitsOf(read);
  const { title, language, fileType, canonical, region } = read;
  const country = around.countryOf({ siteSetting: around.siteCountry, region, url, address: page.address });
  const facts = { title, language, country, fileType, fetchMs, restricted, publishedAt: believableDate(page, read) };
  output
    .send(pagesTokens, [{ url, version: task.leasedAt, removed: false, ...facts, ...analysis }])
    .send(pagesLinks, [{ ...unindexedLinks(page, read.links), indexed: true, canonical, ...traits }]);
  around.onIndexed({ ...read, publishedAt: facts.publishedAt });
  const reason = page.origin === "import" ? "It was imported and is in the index." : INDEXED;
  return { status: "indexed", reason, language, country, textHash: traits.textHash || page.checksum };
}
