import type { Database } from "../../platform/clickhouse/database.js";
import type { PageAnchors, RankUpdated } from "../../schemas/records/graph.js";
import { linkRanksTable } from "../../schemas/tables.js";
import { anchorChecksums, anchorSummer } from "./anchors.js";
import { anchorsOutput, exactOutput, readLastMass, sendChanges, standingsOutput } from "./changes.js";
import { findKeptCopies } from "./copies.js";
import { graphOf, NONE } from "./graph.js";
import { gatherInlinks } from "./inlinks.js";
import { LinkRows } from "./link-rows.js";
import { Pace } from "./pace.js";
import { judgePages } from "./standing.js";
import { coarse } from "./steps.js";
import { failingUrls, surveyTables, type Tables } from "./tables.js";

/** Less trust or spam than this is published as none. */
const FAINT = 1 / 64;
const REMEMBER_MS = 10 * 60_000;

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

/** What a finished pass leaves for the next, which loses only time without it. */
interface Memory {
  rows: LinkRows;
  /** Both by page id. */
  anchorChecksums: Int32Array;
  mass: Float64Array;
  /** The highest version in the tables of results. Any other means that someone else has written to them. */
  version: number;
}

export function createGraphRanker(database: Database): GraphRanker {
  let memory: Memory | undefined;
  const forgetting = setTimeout(() => (memory = undefined), REMEMBER_MS).unref();

  /** A pass takes the memory for itself, so one that fails leaves none. */
  async function recall(tables: Tables, pace: Pace): Promise<Memory | undefined> {
    const last = memory;
    memory = undefined;
    return last?.version === tables.version && (await last.rows.catchUp(tables, pace)) ? last : undefined;
  }

  return {
    async rank({ trustedScopes, publish, signal }) {
      const pace = new Pace(signal);
      const tables = await surveyTables(database);
      // Taken before the graph is read, so that of two passes at once, the one that saw the later graph wins.
      const version = Math.max(Date.now(), tables.version + 1);
      const last = await recall(tables, pace);
      const rows = last?.rows ?? (await LinkRows.read(tables, pace));
      const graph = await graphOf(rows, trustedScopes, await failingUrls(database), pace);
      const pass = { tables, graph, version, pace };

      const kept = await findKeptCopies(graph, pace);
      const inlinks = await gatherInlinks(graph, kept, pace);
      const guess = last ? new Float64Array(graph.pages.map(({ id }) => last.mass[id] ?? 0)) : await readLastMass(pass);
      const standing = await judgePages(graph, kept, inlinks, guess, pace);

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
      const checksums = await anchorChecksums(graph, inlinks, standing.verdicts, pace);
      const relinked = last && graph.pages.filter(({ id }) => checksums[id] !== (last.anchorChecksums[id] ?? 0));

      const sent = [
        await sendChanges(pass, standingsOutput, standingOf, (ranks) => publish({ anchors: [], ranks })),
        await sendChanges(pass, anchorsOutput, anchorsOf, (anchors) => publish({ anchors, ranks: [] }), relinked),
        await sendChanges(pass, exactOutput, exactOf, (figures) => database.insert(linkRanksTable, figures)),
      ];
      const massById = new Float64Array(rows.ids.size);
      for (const { id, number } of graph.pages) massById[id] = mass[number];
      memory = {
        rows,
        anchorChecksums: checksums,
        mass: massById,
        version: sent.includes(true) ? version : tables.version,
      };
      forgetting.refresh();
    },
  };
}
