export const linksTo = (...paths) => paths.map((path) => `<a href="${path}">more</a>`).join(" ");

export const page = (title, ...paths) => `<title>${title}</title><p>${title}</p>${linksTo(...paths)}`;

export const redirectTo = (location, status = 301) => ({ status, headers: { location } });

/** A seeded site of interlinked pages with words of their own, some redirects, some broken links and some copies. */
export function generatedSite(size, seed = 1) {
  let state = seed;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const word = () => `w${below(below(2000) + 1).toString(36)}x`;
  const words = (count) => Array.from({ length: count }, word).join(" ");
  const pathOf = (number) => (number === 0 ? "/" : `/p${number}`);
  const routes = {};
  for (let number = 0; number < size; number++) {
    const children = [1, 2, 3].map((step) => number * 3 + step).filter((child) => child < size);
    const targets = [...children, below(size), below(size)].map(pathOf);
    if (number % 10 === 1) targets.push(`/moved${number}`, `/broken${number}`, `/copy${number}`);
    const links = targets.map((path) => `<p>${words(12)} <a href="${path}">${words(2)}</a></p>`).join("");
    routes[pathOf(number)] = `<title>${words(3)}</title><h1>${words(2)}</h1><p>${words(150)}</p>${links}`;
    routes[`/moved${number}`] = redirectTo(pathOf(below(size)));
    routes[`/copy${number}`] = routes[pathOf(number)];
  }
  return routes;
}

/** Everything that two crawls of one site must agree on. */
export async function endStateOf({ sql, search }) {
  const digest = async (columns, view) =>
    (await sql(`SELECT count() AS n, toString(sum(cityHash64(${columns}))) AS sum FROM ${view}`))[0];
  const top = async (query) => (await search(query)).hits.map(({ url }) => url);
  return {
    pages: await digest("url, title", "pages"),
    links: await digest("source_url, target_url, anchor", "links"),
    postings: await digest("term, url, frequency", "postings"),
    list: await digest("url, status", "crawl_list"),
    ranks: await digest("url", "ranks"),
    top: await Promise.all(["w1x", "w2x w9x", "w1ax"].map(top)),
  };
}
