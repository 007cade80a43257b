import { times } from "../../bench/support/times.js";
import { createGraphRanker } from "../../jobs/rank/rank-graph.js";
import { Sql } from "../../platform/clickhouse/sql.js";
import { LINK_IN_MENU, LINK_NOFOLLOW, NO_TRAITS } from "../../schemas/records/graph.js";
import { pageAnchorsTable, pageLinksTable, standingsTable } from "../../schemas/tables.js";
import { traitsOf } from "../../text/traits.js";
import { testDatabase } from "../support/database.js";

/** Whole numbers below a limit, the same ones for the same seed. */
export function dice(seed) {
  let state = [...String(seed)].reduce((sum, letter) => Math.imul(sum, 16777619) ^ letter.charCodeAt(0), 7);
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return Math.floor(((state >>> 0) / 2 ** 32) * limit);
  };
}

export { times };

export function prose(seed, words = 150) {
  const roll = dice(seed);
  return times(words, () => times(5, () => String.fromCharCode(97 + roll(26))).join("")).join(" ");
}

export const block = (text, role = "body") => ({ text, role, level: 0, fragment: "" });

export const traits = ({ title = "", text = "", blocks = [block(text)], ...rest }) =>
  traitsOf({ title, blocks, region: "", hiddenCharacters: 0, ...rest });

/** A link is a URL, or `{ to, text, nofollow, inMenu }`. Unless told otherwise, each page says something of its own. */
export function page(url, links = [], { title = url, text = prose(url), read = {}, ...rest } = {}) {
  const all = links.map((link) => (typeof link === "string" ? { to: link } : link));
  return {
    url,
    indexed: true,
    restricted: false,
    depth: 0,
    redirectTo: "",
    canonical: "",
    targets: all.map(({ to }) => to),
    anchors: all.map((link) => link.text ?? "link"),
    flags: all.map(({ nofollow, inMenu }) => (nofollow ? LINK_NOFOLLOW : 0) | (inMenu ? LINK_IN_MENU : 0)),
    ...traits({ title, text, ...read }),
    ...rest,
  };
}

export const removed = (url) => page(url, [], { ...NO_TRAITS, indexed: false });
export const redirect = (url, redirectTo) => ({ ...removed(url), redirectTo });

/** A link matrix in a real ClickHouse, with the part of the pipeline that stores what a pass publishes. */
export async function testWeb() {
  const database = await testDatabase();
  const query = (text) => database.rows(new Sql(text));
  const byUrl = async (text) => Object.fromEntries((await query(text)).map(({ url, ...rest }) => [url, rest]));
  const ranker = createGraphRanker(database);
  let version = 0;
  const web = {
    database,
    query,
    store: (pages) =>
      database.insert(
        pageLinksTable,
        pages.map((row) => ({ ...row, version: ++version })),
      ),
    /** Stores the pages, runs a pass and returns the chunks that it published. */
    async rank(pages = [], options = {}) {
      await web.store(pages);
      const chunks = [];
      await ranker.rank({
        trustedScopes: [],
        signal: new AbortController().signal,
        async publish(chunk) {
          chunks.push(chunk);
          await database.insert(pageAnchorsTable, chunk.anchors);
          await database.insert(standingsTable, chunk.ranks);
        },
        ...options,
      });
      return chunks;
    },
    async clear() {
      for (const table of ["page_links", "page_anchors", "standings", "link_ranks"]) {
        await database.run(new Sql(`TRUNCATE TABLE freshet.${table}`));
      }
    },
    ranks: () => byUrl("SELECT * FROM ranks"),
    /** As a query node sees them, which takes a page with no record for an average one. */
    standings: () =>
      byUrl(`
        SELECT url, if(version = 0, 1, authority) AS authority, trust, spam, duplicateOf
        FROM (SELECT DISTINCT url FROM freshet.page_links) AS page
        LEFT JOIN (SELECT * FROM freshet.standings FINAL) AS standing USING url`),
    async duplicates() {
      const rows = await query("SELECT url, duplicateOf FROM freshet.standings FINAL WHERE duplicateOf != ''");
      return Object.fromEntries(rows.map(({ url, duplicateOf }) => [url, duplicateOf]));
    },
    async anchors() {
      const rows = await query(
        "SELECT url, mapFromArrays(texts, weights) AS own FROM freshet.page_anchors FINAL WHERE notEmpty(texts)",
      );
      return Object.fromEntries(rows.map(({ url, own }) => [url, own]));
    },
  };
  return web;
}
