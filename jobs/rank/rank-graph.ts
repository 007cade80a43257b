import type { Database } from "../../platform/clickhouse/database.js";
import type { PageAnchors, RankUpdated } from "../../schemas/records/graph.js";
import { linkRanksTable } from "../../schemas/tables.js";
import { anchorSummer } from "./anchors.js";
import { anchorsOutput, exactOutput, readLastMass, sendChanges, standingsOutput } from "./changes.js";
import { findKeptCopies } from "./copies.js";
import { NONE, readGraph } from "./graph.js";
import { gatherInlinks } from "./inlinks.js";
import { Pace } from "./pace.js";
import { judgePages } from "./standing.js";
import { coarse } from "./steps.js";
import { surveyTables } from "./tables.js";

/** Less trust or spam than this is published as none. */
const FAINT = 1 / 64;

export interface RankOptions {
  /** Prefixes of the URLs that the operator trusts. */
  trustedScopes: string[];
  /** Takes what differs from the tables `page_anchors` and `standings`, a bounded chunk at a time. */
  publish(updates: { anchors: PageAnchors[]; ranks: RankUpdated[] }): Promise<void>;
  /** Makes the pass reject with the signal's reason. The next pass makes up for whatever was left. */
  signal: AbortSignal;
}

export interface GraphRanker {
  /** One pass over the link graph. Call it again only once what it published is stored. */
  rank(options: RankOptions): Promise<void>;
}

export function createGraphRanker(database: Database): GraphRanker {
  return {
    async rank({ trustedScopes, publish, signal }) {
      const pace = new Pace(signal);
      const tables = await surveyTables(database);
      // Taken before the graph is read, so that of two passes at once, the one that saw the later graph wins.
      const version = Math.max(Date.now(), tables.version + 1);
      const graph = await readGraph(tables, trustedScopes, pace);
      const pass = { tables, graph, version, pace };

      const kept = await findKeptCopies(graph, pace);
      const inlinks = await gatherInlinks(graph, kept, pace);
      const standing = await judgePages(graph, kept, inlinks, await readLastMass(pass), pace);

      const { mass, authority, trust, spam } = standing;
      const leadsTo = (page: number) => (kept[page] === NONE || kept[page] === page ? "" : graph.pages[kept[page]].url);
      const exactOf = (page: number) => ({
        mass: mass[page],
        trust: trust[page],
        spam: spam[page],
        leadsTo: leadsTo(page),
      });
      const standingOf = (page: number) => ({
        authority: kept[page] === page ? coarse(authority[page]) : 1,
        trust: coarse(trust[page], FAINT),
        spam: coarse(spam[page], FAINT),
        duplicateOf: graph.pages[page].indexed ? leadsTo(page) : "",
      });
      const anchorsOf = anchorSummer(graph, inlinks, standing.verdicts);

      await sendChanges(pass, standingsOutput, standingOf, (ranks) => publish({ anchors: [], ranks }));
      await sendChanges(pass, anchorsOutput, anchorsOf, (anchors) => publish({ anchors, ranks: [] }));
      await sendChanges(pass, exactOutput, exactOf, (rows) => database.insert(linkRanksTable, rows));
    },
  };
}
