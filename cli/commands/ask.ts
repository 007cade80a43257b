import { UserError } from "../../platform/errors.js";
import type { SearchResult } from "../../query-api/engine/types.js";
import type { DeadLetterState, SourceState, SqlResult, Status, UrlStory } from "../../query-api/operations.js";
import { connect } from "../connect.js";
import type { AskOptions } from "../options.js";
import { printHits } from "../output/hits.js";
import { watchUntilIdle } from "../output/progress.js";
import { printCsv, printFields, printTable } from "../output/table.js";
import { counted, plain, print, printJson } from "../output/text.js";
import { withoutFetching } from "../stage-sets.js";

type SearchOptions = AskOptions & { limit: number; offset?: number } & Partial<
    Record<"site" | "lang" | "country" | "sort" | "explain", string>
  >;

export async function search(q: string, options: SearchOptions): Promise<void> {
  const { limit, offset, site, lang, country, sort, explain } = options;
  const { ask } = await connect(options, { serves: true });
  const result = await ask<SearchResult>("GET", "/v1/search", { q, limit, offset, site, lang, country, sort, explain });
  if (options.json) printJson(result);
  else printHits(result, offset ?? 0);
}

export async function sql(query: string, options: AskOptions & { csv?: boolean }): Promise<void> {
  const result = await (await connect(options)).ask<SqlResult>("POST", "/v1/sql", { sql: query });
  await (options.json ? printJson : options.csv ? printCsv : printTable)(result);
}

export async function why(url: string, options: AskOptions): Promise<void> {
  const story = await (await connect(options)).ask<UrlStory>("GET", "/v1/urls", { url });
  if (options.json) return printJson(story);
  const { url: normal, status, reason, host: _, ...rest } = story;
  print(`${normal} is ${status}. ${plain(reason)}\n`);
  printFields({ ...rest, failures: rest.failures || null });
}

export async function status(options: AskOptions): Promise<void> {
  const now = await (await connect(options)).ask<Status>("GET", "/v1/status");
  if (options.json) return printJson(now);
  const listed = (counts: Record<string, number>) =>
    Object.entries(counts)
      .flatMap(([name, count]) => (count > 0 ? [`${name} ${count}`] : []))
      .join(", ");
  const { pages_indexed, urls_queued, dead_letters } = now;
  printFields({
    state: now.idle ? "idle" : "work is waiting",
    pages_indexed,
    urls_queued,
    urls: listed(now.urls),
    lag: listed(now.lag) || "none",
    dead_letters,
  });
}

export async function reindex(options: AskOptions): Promise<void> {
  const { ask, drained, isOwn } = await connect(options, { stages: withoutFetching, serves: true });
  const read = () => ask<Status>("GET", "/v1/status");
  await ask("POST", "/v1/reindex");
  await (isOwn ? drained() : watchUntilIdle(read));
  const { pages_indexed } = await read();
  if (options.json) printJson({ pages_indexed });
  else print(`Reindexed: ${counted(pages_indexed, "page")} in the index.`);
}

export async function sources(
  urls: string[],
  options: AskOptions & { add?: string; trusted?: boolean; remove?: boolean },
): Promise<void> {
  const { add: kind, trusted, remove } = options;
  if (urls.length > 0 ? !kind === !remove : kind || remove)
    throw new UserError("give URLs together with either --add KIND or --remove");
  const { ask, drained } = await connect(options, {
    creates: kind !== undefined,
    stages: remove ? withoutFetching : (name) => urls.length > 0 && name === "admit",
    serves: remove,
  });
  for (const url of urls)
    await (kind ? ask("POST", "/v1/sources", { url, kind, trusted }) : ask("DELETE", "/v1/sources", { url }));
  await drained();
  const listing = await ask<{ sources: SourceState[] }>("GET", "/v1/sources");
  if (options.json) printJson(listing);
  else
    printTable({
      columns: ["kind", "url", "status", "reason"],
      rows: listing.sources.map((source) => ({ ...source })),
    });
}

export async function deadLetters(options: AskOptions & { replay?: boolean }): Promise<void> {
  const { ask } = await connect(options);
  if (options.replay) {
    const answer = await ask<{ replayed: number }>("POST", "/v1/dead-letters/replay");
    return options.json ? printJson(answer) : print(`Sent ${counted(answer.replayed, "record")} through again.`);
  }
  const listing = await ask<{ dead_letters: DeadLetterState[] }>("GET", "/v1/dead-letters");
  if (options.json) printJson(listing);
  else
    printTable({
      columns: ["at", "topic", "stage", "reason", "preview"],
      rows: listing.dead_letters.map((letter) => ({ ...letter })),
    });
}
