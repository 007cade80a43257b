import { addTo, groupBy } from "../../platform/groups.js";
import { originOf } from "../../web/url.js";
import { type Graph, NONE, type Page } from "./graph.js";
import { minHash, overlap, phrasesApart } from "./likeness.js";
import type { Pace } from "./pace.js";
import { preferenceAmongCopies } from "./preference.js";
import { isHomePage, standsAbove, twinsOf } from "./sites.js";

const MAX_HOPS = 20;
/** A page that names another as its original must share this much with it; more if their outlines differ. */
const CLAIMED_OVERLAP = { sameOutline: 0.5, otherOutline: 0.75 };
/** In a shorter page, one changed word may be the whole point. */
const NEAR_LEAST_WORDS = 100;
const NEAR_PHRASES_PER_WORD = 0.06;
const NEAR_MOST_PHRASES = 60;
/** An outline that one site gives to more texts than this is a template's, and says nothing of a page. */
const MOST_TEXTS_PER_OUTLINE = 5;
const NEAR_BINS = [0, 1, 2, 3];
const MOST_COMPARED = 16;

/** Where a URL's redirects end, if that is an indexed page. */
function landing({ byUrl }: Graph, start: Page | undefined): Page | undefined {
  let page = start;
  for (let hops = 0; page && !page.indexed && hops < MAX_HOPS; hops++) page = byUrl.get(page.redirectTo);
  return page?.indexed ? page : undefined;
}

interface Claim {
  page: Page;
  original: Page;
  /** Many different pages name one that stands above them, as a template does that was given a fixed address. */
  isTemplates: boolean;
}

async function canonicalClaims(graph: Graph, pace: Pace): Promise<Claim[]> {
  const claims: Claim[] = [];
  const fromBelow = new Map<Page, Claim[]>();
  await pace.each(graph.pages, (page) => {
    if (!page.indexed || !page.canonical) return;
    // A site that has moved to https, or dropped its www, often still names the old form.
    const named =
      graph.byUrl.get(page.canonical) ??
      twinsOf(page.canonical)
        .map((url) => graph.byUrl.get(url))
        .find(Boolean);
    const original = landing(graph, named);
    if (!original || original === page) return;
    const claim = { page, original, isTemplates: false };
    claims.push(claim);
    if (standsAbove(original.url, page.url)) addTo(fromBelow, original, claim);
  });
  await pace.each([...fromBelow.values()], (own) => {
    const isTemplates = new Set(own.map(({ page }) => page.textHash)).size > MOST_TEXTS_PER_OUTLINE;
    for (const claim of own) claim.isTemplates = isTemplates;
  });
  return claims;
}

/** Only a site with pages on more than one origin can have any. */
async function pagesOfSitesWithTwins({ pages, sites, siteOfPage }: Graph, pace: Pace): Promise<Page[]> {
  const origins = sites.map(([first]) => `${originOf(first.url)}/`);
  const hasTwins = new Uint8Array(sites.length);
  await pace.each(pages, ({ url, number, indexed }) => {
    if (indexed && !url.startsWith(origins[siteOfPage[number]])) hasTwins[siteOfPage[number]] = 1;
  });
  return pages.filter(({ number }) => hasTwins[siteOfPage[number]]);
}

/** For each URL, the page that is kept for it: itself, the end of its redirects, the best of its copies, or NONE. */
export async function findKeptCopies(graph: Graph, pace: Pace): Promise<Int32Array> {
  const { pages, byUrl, sketches, siteOfPage } = graph;
  const named = new Set<Page>();
  const bestFirst = await preferenceAmongCopies(graph, named, pace);
  const yieldsTo = Int32Array.from(pages, ({ number }) => number);
  const stands = (page: Page) => page.indexed && yieldsTo[page.number] === page.number;

  function keptFor(page: Page): Page {
    let kept = page.number;
    for (; yieldsTo[kept] !== kept; kept = yieldsTo[kept]) yieldsTo[kept] = yieldsTo[yieldsTo[kept]];
    return pages[kept];
  }

  function giveWay(page: Page, to: Page): void {
    const kept = keptFor(to);
    if (page.restricted || !kept.restricted) yieldsTo[page.number] = kept.number;
  }

  function sayTheSame(page: Page, other: Page): boolean {
    if (page.outlineHash === other.outlineHash) return overlap(sketches, page, other) >= CLAIMED_OVERLAP.sameOutline;
    // A template that names the home page on every page is a common mistake.
    return !isHomePage(other.url) && overlap(sketches, page, other) >= CLAIMED_OVERLAP.otherOutline;
  }

  function followCanonical({ page, original, isTemplates }: Claim): void {
    if (original.failing && !page.failing) return;
    if (!sayTheSame(page, original) || (isTemplates && !isNearCopy(page, original))) return;
    giveWay(page, original);
    if (siteOfPage[page.number] === siteOfPage[original.number]) named.add(original);
  }

  function joinTwins(page: Page): void {
    if (!stands(page)) return;
    for (const twin of twinsOf(page.url).map((url) => byUrl.get(url))) {
      if (!twin || !stands(twin) || !stands(page) || !sayTheSame(page, twin)) continue;
      const [better, worse] = bestFirst([page, twin]);
      giveWay(worse, better);
    }
  }

  function joinExactCopies(group: Page[]): void {
    const [best, ...rest] = bestFirst(group);
    for (const page of rest) giveWay(page, best);
  }

  function isNearCopy(page: Page, other: Page): boolean {
    const allowed = Math.min(NEAR_MOST_PHRASES, NEAR_PHRASES_PER_WORD * Math.min(page.words, other.words));
    return phrasesApart(sketches, page, other) <= allowed;
  }

  /** Each page is held against pages that are kept, so a chain of small changes never joins two distant ends. */
  function joinNearCopies(sameOutline: Page[]): void {
    const bySite = [...groupBy(sameOutline, ({ number }) => siteOfPage[number]).values()];
    const keptByHash = new Map<number, Page[]>();
    for (const page of bestFirst(bySite.filter((own) => own.length <= MOST_TEXTS_PER_OUTLINE).flat())) {
      const hashes = NEAR_BINS.map((bin) => minHash(sketches, page, bin));
      const candidates = hashes.flatMap((hash) => keptByHash.get(hash)?.slice(0, MOST_COMPARED) ?? []);
      const original = candidates.find((kept) => isNearCopy(page, kept));
      if (original) giveWay(page, original);
      else for (const hash of hashes) addTo(keptByHash, hash, page);
    }
  }

  async function joinGroups(keyOf: (page: Page) => string | number | false, join: (group: Page[]) => void) {
    const groups = new Map<string | number, Page[]>();
    await pace.each(pages, (page) => {
      const key = keyOf(page);
      if (key !== false) addTo(groups, key, page);
    });
    await pace.each([...groups.values()], (group) => group.length > 1 && join(group));
  }

  await pace.each(await canonicalClaims(graph, pace), followCanonical);
  await pace.each(await pagesOfSitesWithTwins(graph, pace), joinTwins);
  await joinGroups((page) => stands(page) && page.textHash !== "" && page.textHash, joinExactCopies);
  await joinGroups((page) => stands(page) && page.words >= NEAR_LEAST_WORDS && page.outlineHash, joinNearCopies);

  const kept = new Int32Array(pages.length);
  await pace.each(pages, (page) => {
    const landed = landing(graph, page);
    kept[page.number] = landed ? keptFor(landed).number : NONE;
  });
  return kept;
}
