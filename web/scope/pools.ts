import type { ClusterSettings } from "../../schemas/settings/cluster.js";

/** The stage that fetches for a pool. The common pool has no name. */
export const fetchStageOf = (pool: string): string => (pool ? `fetch-${pool}` : "fetch");

export const isFetchStage = (stage: string): boolean => /^fetch(-|$)/.test(stage);

const covers = (pattern: string, host: string) =>
  pattern.startsWith("*.") ? `.${host}`.endsWith(pattern.slice(1)) : host === pattern;

/** The first pool that names the host. */
export const poolOf = (host: string, pools: ClusterSettings["pools"]): string =>
  Object.keys(pools).find((pool) => pools[pool].some((pattern) => covers(pattern, host))) ?? "";
