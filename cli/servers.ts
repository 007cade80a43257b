import { UserError } from "../platform/errors.js";
import type { Slice } from "../query-api/node/slice.js";
import type { ClusterSettings } from "../schemas/settings/cluster.js";

/** The servers that stand in for this machine's own stores. */
export interface Servers {
  brokers?: string[];
  kafkaPassword?: string;
  registry?: string;
  clickHouse?: string[];
}

function listIn(text = ""): string[] | undefined {
  const items = text.split(/[\s,]+/).filter(Boolean);
  return items.length > 0 ? items : undefined;
}

export const serversNamed = (env = process.env): Servers => ({
  // Brokers' own settings write each address after its listener's name.
  brokers: listIn(env.FRESHET_KAFKA_BROKERS)?.map((broker) => broker.replace(/^\w+:\/\//, "")),
  kafkaPassword: env.FRESHET_KAFKA_PASSWORD,
  registry: env.FRESHET_SCHEMA_REGISTRY_URL?.trim() || undefined,
  clickHouse: listIn(env.FRESHET_CLICKHOUSE_URL),
});

/** What a serving index follows. Its place in one log means nothing in another. */
export const originOfIndex = ({ brokers }: Servers, { kafka }: ClusterSettings, slice?: Slice): string =>
  brokers ? `${brokers.toSorted()} ${kafka.prefix} ${slice ? `${slice.number}/${slice.count}` : "whole"}` : "";

export function requireCluster(command: string): Servers {
  const servers = serversNamed();
  const missing = [!servers.brokers && "FRESHET_KAFKA_BROKERS", !servers.clickHouse && "FRESHET_CLICKHOUSE_URL"];
  if (missing.some(Boolean)) {
    throw new UserError(`${command} needs ${missing.filter(Boolean).join(" and ")}; on one machine, use start`);
  }
  return servers;
}
