import { type Graph, NONE, type Page } from "./graph.js";
import type { Pace } from "./pace.js";

/** One trusted site's link outweighs those of any number of others. */
const TRUSTED_VOTE = 2 ** 32;
const ENGLISH_DIRECTORY = /\/en(?:[-_][a-z]{2})?\//i;
const INDEX_FILE = /(?<=\/)(?:index|default)\.\w+$/i;

/** For each site, the votes of the other sites that link to it. */
async function reputations({ sites, siteOfPage, targets }: Graph, pace: Pace): Promise<Float64Array> {
  const votes = new Float64Array(sites.length);
  const lastVoter = new Int32Array(sites.length).fill(NONE);
  for (const [site, pages] of sites.entries()) {
    lastVoter[site] = site;
    await pace.each(pages, ({ trusted, firstLink, endLink }) => {
      for (let link = firstLink; link < endLink; link++) {
        const linked = targets[link] === NONE ? site : siteOfPage[targets[link]];
        if (linked === site) continue;
        if (lastVoter[linked] !== site) votes[linked]++;
        if (trusted && votes[linked] < TRUSTED_VOTE) votes[linked] += TRUSTED_VOTE;
        lastVoter[linked] = site;
      }
    });
  }
  return votes;
}

/** For each address, how many pages link to it. */
async function linkingPages({ pages, byUrl, targets }: Graph, pace: Pace): Promise<Int32Array> {
  const counts = new Int32Array(pages.length);
  const lastSource = new Int32Array(pages.length).fill(NONE);
  await pace.each(pages, ({ number, firstLink, endLink }) => {
    for (let link = firstLink; link < endLink; link++) {
      const target = targets[link];
      if (target === NONE || target === number || lastSource[target] === number) continue;
      lastSource[target] = number;
      counts[target]++;
    }
  });
  // Sites link to the index file, but people know the page by its directory.
  await pace.each(pages, ({ number, url }) => {
    const directory = INDEX_FILE.test(url) && byUrl.get(url.replace(INDEX_FILE, ""));
    if (directory) counts[directory.number] += counts[number];
  });
  return counts;
}

/** Gives the function that sorts copies, with the one to keep first. `named` are those that their site calls canonical. */
export async function preferenceAmongCopies(graph: Graph, named: ReadonlySet<Page>, pace: Pace) {
  const { siteOfPage } = graph;
  const votes = await reputations(graph, pace);
  const linking = await linkingPages(graph, pace);

  return function bestFirst(copies: Page[]): Page[] {
    // Any site can call its own copy the canonical one, so that decides nothing between sites.
    const oneSite = copies.every(({ number }) => siteOfPage[number] === siteOfPage[copies[0].number]);
    const flaws: ((page: Page) => number | boolean)[] = [
      ({ restricted }) => restricted,
      ({ failing }) => oneSite && failing,
      ({ trusted }) => !trusted,
      ({ failing }) => failing,
      ({ number }) => -votes[siteOfPage[number]],
      (page) => oneSite && !named.has(page),
      ({ url }) => !url.startsWith("https:"),
      ({ url }) => url.includes("?"),
      // Between sites, a thief could link to its own copy from any number of its own pages.
      ({ number }) => oneSite && -linking[number],
      ({ url }) => url.length,
      // A translated site fills its gaps with the English page.
      ({ url }) => !ENGLISH_DIRECTORY.test(url),
      ({ number }) => number,
    ];
    return copies.toSorted((one, other) => {
      const deciding = flaws.find((flaw) => flaw(one) !== flaw(other));
      return deciding ? Number(deciding(one)) - Number(deciding(other)) : 0;
    });
  };
}
